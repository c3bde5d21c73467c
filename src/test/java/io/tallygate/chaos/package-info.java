/** Breaks real gateways and stores under load, and checks that no acknowledged write is lost. */
@NullMarked
package io.tallygate.chaos;

import org.jspecify.annotations.NullMarked;

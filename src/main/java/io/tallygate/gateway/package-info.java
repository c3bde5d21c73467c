/** Wires the parts into a running gateway, and stops them in order. */
@NullMarked
package io.tallygate.gateway;

import org.jspecify.annotations.NullMarked;

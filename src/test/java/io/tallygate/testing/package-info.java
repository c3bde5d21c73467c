/** Gives tests real servers and gateways, and ways to break them. */
@NullMarked
package io.tallygate.testing;

import org.jspecify.annotations.NullMarked;

/** Wires the parts into a running gateway, starts them, and stops them in order. */
@NullMarked
package io.tallygate.app;

import org.jspecify.annotations.NullMarked;

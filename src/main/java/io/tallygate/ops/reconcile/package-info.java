/** Checks stored counts against their rows, and cached counts against stored ones. */
@NullMarked
package io.tallygate.ops.reconcile;

import org.jspecify.annotations.NullMarked;

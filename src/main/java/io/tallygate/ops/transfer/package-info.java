/** Moves reactions and counts in and out as CSV. Its classes block, and belong to commands. */
@NullMarked
package io.tallygate.ops.transfer;

import org.jspecify.annotations.NullMarked;

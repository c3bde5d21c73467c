/** Imports and exports reactions and counts as CSV. Much of it blocks, so only commands use it. */
@NullMarked
package io.tallygate.ops.transfer;

import org.jspecify.annotations.NullMarked;

/** Keeps what is derived from counts: rollups, top lists, and the order of comments by likes. */
@NullMarked
package io.tallygate.ops.derived;

import org.jspecify.annotations.NullMarked;

/** Keeps the counters that add up, for each user, what they have given or received. */
@NullMarked
package io.tallygate.ops.rollups;

import org.jspecify.annotations.NullMarked;

/** Splits hot targets across Redis nodes, by hand or by their rate, and merges them again. */
@NullMarked
package io.tallygate.counters.sharding;

import org.jspecify.annotations.NullMarked;

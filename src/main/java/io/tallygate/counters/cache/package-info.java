/** Cached targets, change streams and epochs in Redis, with a typed method for each script. */
@NullMarked
package io.tallygate.counters.cache;

import org.jspecify.annotations.NullMarked;

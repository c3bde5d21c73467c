/**
 * Reads and writes reactions and tallies. Start with {@link CachedWriter} and {@link CachedReader}.
 * Each event loop has its own instance of every class here, so none needs a lock.
 */
@NullMarked
package io.tallygate.counters;

import org.jspecify.annotations.NullMarked;

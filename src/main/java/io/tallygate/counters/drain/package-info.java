/** Moves changes from the streams into PostgreSQL, and brings the cache back in line with it. */
@NullMarked
package io.tallygate.counters.drain;

import org.jspecify.annotations.NullMarked;

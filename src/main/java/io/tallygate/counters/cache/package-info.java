/** What lives in Redis: cached targets, streams and epochs. One typed method for each script. */
@NullMarked
package io.tallygate.counters.cache;

import org.jspecify.annotations.NullMarked;

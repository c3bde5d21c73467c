/** Reaches Redis: finds each partition's master, and runs scripts on it behind a breaker. */
@NullMarked
package io.tallygate.redis;

import org.jspecify.annotations.NullMarked;

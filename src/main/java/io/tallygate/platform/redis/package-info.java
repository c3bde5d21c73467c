/** Connects to Redis: finds each partition's master, and runs scripts behind a circuit breaker. */
@NullMarked
package io.tallygate.platform.redis;

import org.jspecify.annotations.NullMarked;

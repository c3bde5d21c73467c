/** Reaches Redis: finds each partition's master, and runs scripts on it behind a breaker. */
@NullMarked
package io.tallygate.platform.redis;

import org.jspecify.annotations.NullMarked;

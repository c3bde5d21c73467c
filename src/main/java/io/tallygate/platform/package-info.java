/** Plumbing that knows nothing about counters: HTTP, Redis, PostgreSQL, metrics and async tools. */
@NullMarked
package io.tallygate.platform;

import org.jspecify.annotations.NullMarked;

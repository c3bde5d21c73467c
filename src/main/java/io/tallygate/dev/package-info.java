/** Runs a private Redis and PostgreSQL as child processes on loopback. */
@NullMarked
package io.tallygate.dev;

import org.jspecify.annotations.NullMarked;

/** Runs a private Redis and PostgreSQL as child processes on loopback. */
@NullMarked
package io.tallygate.app.dev;

import org.jspecify.annotations.NullMarked;

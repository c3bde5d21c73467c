/** Connects to PostgreSQL: finds the primary, migrates it, and runs statements with timeouts. */
@NullMarked
package io.tallygate.platform.postgres;

import org.jspecify.annotations.NullMarked;

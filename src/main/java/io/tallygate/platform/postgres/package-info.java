/** Reaches PostgreSQL: finds the primary, migrates it, and runs statements within bounds. */
@NullMarked
package io.tallygate.platform.postgres;

import org.jspecify.annotations.NullMarked;

/** Reaches PostgreSQL: finds the primary, migrates it, and runs statements within bounds. */
@NullMarked
package io.tallygate.postgres;

import org.jspecify.annotations.NullMarked;

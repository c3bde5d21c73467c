/** Answers reads and writes: through Redis where it can, and through PostgreSQL otherwise. */
@NullMarked
package io.tallygate.counters;

import org.jspecify.annotations.NullMarked;

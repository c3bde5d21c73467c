/** Keeps a copy of every acknowledged change until PostgreSQL has it, in case Redis loses it. */
@NullMarked
package io.tallygate.counters.replay;

import org.jspecify.annotations.NullMarked;

/** Builds the sieves that spare new members of a large target, and new targets, their lookup. */
@NullMarked
package io.tallygate.counters.bloom;

import org.jspecify.annotations.NullMarked;

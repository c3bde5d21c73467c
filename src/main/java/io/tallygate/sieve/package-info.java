/** Builds the sieves that spare a large target a lookup for each new member. */
@NullMarked
package io.tallygate.sieve;

import org.jspecify.annotations.NullMarked;

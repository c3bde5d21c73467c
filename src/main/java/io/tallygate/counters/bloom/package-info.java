/** Builds Bloom filters, which spare a large target's new members a lookup in PostgreSQL. */
@NullMarked
package io.tallygate.counters.bloom;

import org.jspecify.annotations.NullMarked;

/** Writes changes into PostgreSQL, the source of truth, and reads targets back from it. */
@NullMarked
package io.tallygate.counters.store;

import org.jspecify.annotations.NullMarked;

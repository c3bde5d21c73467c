/** The record: writes changes into PostgreSQL and reads them back. */
@NullMarked
package io.tallygate.counters.store;

import org.jspecify.annotations.NullMarked;

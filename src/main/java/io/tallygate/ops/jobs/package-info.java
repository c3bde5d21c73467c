/** Runs long jobs in short steps. Their state is in PostgreSQL, so any gateway can continue one. */
@NullMarked
package io.tallygate.ops.jobs;

import org.jspecify.annotations.NullMarked;

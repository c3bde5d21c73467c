/** Counts the acknowledged changes that PostgreSQL does not have yet, across all gateways. */
@NullMarked
package io.tallygate.ops.backlog;

import org.jspecify.annotations.NullMarked;

/** Group commits for exact counters and comments, whose writes PostgreSQL decides under lock. */
@NullMarked
package io.tallygate.counters.groupcommit;

import org.jspecify.annotations.NullMarked;

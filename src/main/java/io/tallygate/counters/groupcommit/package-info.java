/** What exact counters and comments share: PostgreSQL decides their writes, in group commits. */
@NullMarked
package io.tallygate.counters.groupcommit;

import org.jspecify.annotations.NullMarked;

/** What exact counters and comments share: PostgreSQL decides their writes, in group commits. */
@NullMarked
package io.tallygate.decided;

import org.jspecify.annotations.NullMarked;

/** What a moderator does with a user, besides erasing them: ban, export and merge. */
@NullMarked
package io.tallygate.ops.users;

import org.jspecify.annotations.NullMarked;

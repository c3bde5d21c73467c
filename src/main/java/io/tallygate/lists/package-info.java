/** Pages of who reacted, and of what a user reacted to. */
@NullMarked
package io.tallygate.lists;

import org.jspecify.annotations.NullMarked;

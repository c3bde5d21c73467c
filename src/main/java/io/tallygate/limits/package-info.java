/** Limits how often users, and the users at one address, may write. */
@NullMarked
package io.tallygate.limits;

import org.jspecify.annotations.NullMarked;

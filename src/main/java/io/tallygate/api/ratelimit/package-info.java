/** Limits how often users, and the users at one address, may write. */
@NullMarked
package io.tallygate.api.ratelimit;

import org.jspecify.annotations.NullMarked;

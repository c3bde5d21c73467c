/** Authenticates callers by service key or JSON Web Token, and caches the valid tokens. */
@NullMarked
package io.tallygate.api.auth;

import org.jspecify.annotations.NullMarked;

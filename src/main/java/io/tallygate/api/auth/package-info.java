/** Verifies users' JSON Web Tokens, and remembers the good ones. */
@NullMarked
package io.tallygate.api.auth;

import org.jspecify.annotations.NullMarked;

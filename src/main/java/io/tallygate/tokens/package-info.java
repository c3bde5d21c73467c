/** Verifies users' JSON Web Tokens, and remembers the good ones. */
@NullMarked
package io.tallygate.tokens;

import org.jspecify.annotations.NullMarked;

/** Erases a user. */
@NullMarked
package io.tallygate.erasure;

import org.jspecify.annotations.NullMarked;

/** Erases a user. */
@NullMarked
package io.tallygate.ops.erasure;

import org.jspecify.annotations.NullMarked;

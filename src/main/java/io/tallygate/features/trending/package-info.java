/** The targets that gained most in the last hours. */
@NullMarked
package io.tallygate.features.trending;

import org.jspecify.annotations.NullMarked;

/** The targets with the largest counts, and those that gained most in the last hours. */
@NullMarked
package io.tallygate.features.rankings;

import org.jspecify.annotations.NullMarked;

/** Comments in threads of two levels, and their counts. */
@NullMarked
package io.tallygate.features.comments;

import org.jspecify.annotations.NullMarked;

/** Comments in threads of two levels, and their counts. */
@NullMarked
package io.tallygate.comments;

import org.jspecify.annotations.NullMarked;

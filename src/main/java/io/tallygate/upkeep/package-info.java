/** Work in the background that keeps the stores right and small: jobs, reconciling, purging. */
@NullMarked
package io.tallygate.upkeep;

import org.jspecify.annotations.NullMarked;

/** Deletes rows that are only needed for a limited time. */
@NullMarked
package io.tallygate.ops.retention;

import org.jspecify.annotations.NullMarked;

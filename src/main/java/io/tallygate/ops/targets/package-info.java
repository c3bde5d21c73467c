/** A target's state, owner and tags, and the jobs that delete and merge targets. */
@NullMarked
package io.tallygate.ops.targets;

import org.jspecify.annotations.NullMarked;

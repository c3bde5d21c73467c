package io.tallygate.features.comments;

import io.tallygate.model.Target;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each comment's own target in step with the comment, for counters with the option {@code
 * likes}.
 */
@FunctionalInterface
public interface CommentTargets {
  /** Gives the target to the comment's author, or deletes it if the comment has none any more. */
  Future<?> update(Target own, @Nullable String author);
}

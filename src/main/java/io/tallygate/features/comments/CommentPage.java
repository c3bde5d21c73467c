package io.tallygate.features.comments;

import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The comments of one page, and the cursor of the next page if there is one. */
record CommentPage(List<Comment> comments, @Nullable String next) {
  /** The page ends at its limit, or before the first row whose text no longer fits. */
  static CommentPage of(List<Row> rows, int limit, Function<Row, String> cursor) {
    List<Comment> shown =
        rows.stream().filter(row -> row.getBoolean("fits")).limit(limit).map(Comment::of).toList();
    return new CommentPage(
        shown, rows.size() > shown.size() ? cursor.apply(rows.get(shown.size() - 1)) : null);
  }
}

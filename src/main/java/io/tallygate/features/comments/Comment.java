package io.tallygate.features.comments;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tallygate.model.ProblemException;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A comment as callers see it. A deleted one has no user and no text.
 *
 * @param parent the first comment of its thread, or null if this is that comment
 * @param replies how many replies it has, not counting deleted ones
 */
record Comment(
    String id,
    @Nullable String user,
    @Nullable String text,
    @Nullable String parent,
    Instant at,
    int replies,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant editedAt) {
  /** How PostgreSQL stores that a comment has no parent. */
  static final long NONE = 0;

  static Comment of(Row row) {
    long parent = row.getLong("parent");
    OffsetDateTime editedAt = row.getOffsetDateTime("edited_at");
    return new Comment(
        row.getLong("id").toString(),
        row.getString("user_id"),
        row.getString("text"),
        parent == NONE ? null : Long.toString(parent),
        row.getOffsetDateTime("at").toInstant(),
        row.getInteger("replies"),
        editedAt == null ? null : editedAt.toInstant());
  }

  static ProblemException unknown() {
    return ProblemException.notFound("unknown_comment", "This target has no such comment.");
  }
}

package io.tallygate.features.comments;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.JsonWriter;
import io.vertx.sqlclient.Row;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A comment as callers see it. A deleted one has no user and no text.
 *
 * @param parent the top of its thread, or {@link #NONE}
 * @param replies the live ones
 */
record Comment(
    long id, @Nullable String user, @Nullable String text, long parent, Instant at, int replies)
    implements JsonWriter {
  static final long NONE = 0;

  static Comment of(Row row) {
    return new Comment(
        row.getLong("id"),
        row.getString("user_id"),
        row.getString("text"),
        row.getLong("parent"),
        row.getOffsetDateTime("at").toInstant(),
        row.getInteger("replies"));
  }

  static ProblemException unknown() {
    return ProblemException.of(404, "unknown_comment", "This target has no such comment.");
  }

  @Override
  public void writeTo(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("id", Long.toString(id));
    json.writeStringField("user", user);
    json.writeStringField("text", text);
    json.writeStringField("parent", parent == NONE ? null : Long.toString(parent));
    json.writeStringField("at", at.toString());
    json.writeNumberField("replies", replies);
    json.writeEndObject();
  }
}

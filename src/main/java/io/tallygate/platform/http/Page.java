package io.tallygate.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.Longs;
import io.tallygate.model.ProblemException;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a list that a caller asks for.
 *
 * @param after the position that the previous page ended at, or null for the first page. A caller
 *     can forge it, so a list that cannot read it throws {@link #badCursor}.
 */
public record Page(int limit, @Nullable String after) {
  private static final int DEFAULT_LIMIT = 50;
  private static final int MAX_LIMIT = 200;

  /** Reads {@code ?limit=} and {@code ?cursor=}. */
  public static Page requestedBy(Query query) {

    String cursor = query.get("cursor");
    return new Page(
        query.number("limit", DEFAULT_LIMIT, MAX_LIMIT),
        cursor == null || cursor.isEmpty() ? null : position(cursor));
  }

  /** Shows up to {@code limit} entries. One more than that says that there is a next page. */
  public <T> Response response(
      List<T> found, Function<T, JsonWriter> show, Function<T, String> position) {
    List<T> shown = found.subList(0, Math.min(found.size(), limit));
    return response(
        shown.stream().map(show).toList(),
        found.size() > limit ? position.apply(found.get(limit - 1)) : null);
  }

  /** Shows the items, with a cursor that continues after the position unless that is null. */
  public static Response response(List<? extends JsonWriter> items, @Nullable String position) {
    return Response.json(
        json -> {
          json.writeStartObject();
          json.writeArrayFieldStart("items");
          for (JsonWriter item : items) {
            item.writeTo(json);
          }
          json.writeEndArray();
          json.writeStringField("next", position == null ? null : cursor(position));
          json.writeEndObject();
        });
  }

  public static ProblemException badCursor() {
    return ProblemException.of(
        400, "invalid_cursor", "?cursor= must be the 'next' of an earlier page.");
  }

  /** Reads the position of a list that is ordered by a number. */
  public long afterNumber(long onFirstPage) {
    Long number = after == null ? Long.valueOf(onFirstPage) : Longs.tryParse(after);
    if (number == null || number < 0) {
      throw badCursor();
    }
    return number;
  }

  public static String cursor(String position) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
  }

  private static String position(String cursor) {
    try {
      byte[] position = Base64.getUrlDecoder().decode(cursor);
      if (!Utf8.isWellFormed(position)) {
        throw badCursor();
      }
      return new String(position, UTF_8);
    } catch (IllegalArgumentException e) {
      throw badCursor();
    }
  }
}

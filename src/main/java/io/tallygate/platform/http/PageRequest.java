package io.tallygate.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import io.tallygate.model.ProblemException;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a list that a caller asks for.
 *
 * @param after the position at which the previous page ended, or null for the first page. A caller
 *     can forge it, so a list that cannot parse it throws {@link #badCursor}.
 */
public record PageRequest(int limit, @Nullable String after) {
  private static final int DEFAULT_LIMIT = 50;
  private static final int MAX_LIMIT = 200;

  private record PageJson(List<?> items, @Nullable String next) {}

  /** Reads {@code ?limit=} and {@code ?cursor=}. */
  public static PageRequest of(QueryParams query) {
    return of(query, MAX_LIMIT);
  }

  public static PageRequest of(QueryParams query, int maxLimit) {
    String cursor = Strings.emptyToNull(query.get("cursor"));
    return new PageRequest(
        query.number("limit", DEFAULT_LIMIT, maxLimit), cursor == null ? null : position(cursor));
  }

  /** Shows up to {@code limit} entries. Fetch one more, which tells that there is a next page. */
  public <T> Response response(List<T> found, Function<T, ?> toJson, Function<T, String> position) {
    return response(
        found.stream().limit(limit).map(toJson).toList(),
        found.size() > limit ? position.apply(found.get(limit - 1)) : null);
  }

  /** Shows the items, with a cursor that continues after the position unless that is null. */
  public static Response response(List<?> items, @Nullable String position) {
    return Response.json(new PageJson(items, position == null ? null : cursor(position)));
  }

  public static ProblemException badCursor() {
    return ProblemException.badRequest(
        "invalid_cursor", "?cursor= must be the 'next' of an earlier page.");
  }

  /** Returns the position in a list that is ordered by a number. */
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
      return StrictDecoder.utf8(Base64.getUrlDecoder().decode(cursor), "The cursor");
    } catch (IllegalArgumentException | ProblemException e) {
      throw badCursor();
    }
  }
}

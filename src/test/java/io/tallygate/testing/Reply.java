package io.tallygate.testing;

import io.vertx.core.MultiMap;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A gateway's HTTP response.
 *
 * @param path as it was sent, with its query
 * @param status 0 if no complete response came, in which case {@code text} says why
 * @param headers are case-insensitive
 */
public record Reply(String method, String path, int status, MultiMap headers, String text) {
  static Reply none(String method, String path, Exception cause) {
    return new Reply(method, path, 0, MultiMap.caseInsensitiveMultiMap(), cause.toString());
  }

  /** Returns the JSON body, which is empty if the reply has none. */
  public JsonObject body() {
    var type = headers.get("Content-Type");
    boolean isJson = type != null && type.contains("json") && !text.isEmpty();
    return isJson ? new JsonObject(text) : new JsonObject();
  }

  /** Returns one count of a target. */
  public long count(String counter) {
    return okBody().getJsonObject("counts").getLong(counter);
  }

  /** Returns whether a write changed its target. */
  public boolean changed() {
    return okBody().getBoolean("changed");
  }

  /** Returns the user's reactions to a target, or null if the reply does not say. */
  public @Nullable List<String> mine() {
    var mine = okBody().getJsonArray("mine");
    return mine == null ? null : mine.stream().map(String.class::cast).toList();
  }

  /** Returns the entries of a feed or a page. */
  public List<JsonObject> items() {
    return objects("items");
  }

  /** Returns the results of a batch. */
  public List<JsonObject> results() {
    return objects("results");
  }

  /** Returns the code of a problem. */
  public String code() {
    return body().getString("code");
  }

  private List<JsonObject> objects(String field) {
    var array = okBody().getJsonArray(field);
    return IntStream.range(0, array.size()).mapToObj(array::getJsonObject).toList();
  }

  private JsonObject okBody() {
    if (status != 200) {
      throw new AssertionError("Expected status 200, got " + status + ": " + text);
    }
    return body();
  }
}

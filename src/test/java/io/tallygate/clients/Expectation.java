package io.tallygate.clients;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares a step's result with the JSON that the scenario expects of it. */
final class Expectation {
  private Expectation() {}

  static boolean matches(@Nullable Object expected, @Nullable Object actual) {
    if (expected instanceof JsonObject fields) {
      return fields.stream().allMatch(field -> holds(field.getKey(), field.getValue(), actual));
    } else if (expected instanceof JsonArray items) {
      return actual instanceof JsonArray list
          && list.size() == items.size()
          && IntStream.range(0, list.size())
              .allMatch(i -> matches(items.getValue(i), list.getValue(i)));
    } else if (expected instanceof Number number) {
      return actual instanceof Number other && other.longValue() == number.longValue();
    }
    return Objects.equals(expected, actual);
  }

  private static boolean holds(String name, @Nullable Object expected, @Nullable Object actual) {
    return switch (name) {
      case "size" -> actual instanceof JsonArray list && matches(expected, list.size());
      case "contains" ->
          actual instanceof JsonArray list
              && list.stream().anyMatch(item -> matches(expected, item));
      case "each" ->
          actual instanceof JsonArray list
              && !list.isEmpty()
              && list.stream().allMatch(item -> matches(expected, item));
      case "atLeast" ->
          actual instanceof Number number && number.longValue() >= ((Number) expected).longValue();
      default ->
          actual instanceof JsonObject object
              && object.containsKey(name)
              && matches(expected, object.getValue(name));
    };
  }
}

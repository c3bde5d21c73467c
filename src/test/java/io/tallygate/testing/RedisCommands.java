package io.tallygate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;

/** Sends commands to a {@code redis://} URL, each on a new connection. An error reply throws. */
public record RedisCommands(String url) {
  private static final int TIMEOUT_MILLIS = 30_000;

  /** Returns the reply as text, with one line for each element of an array. */
  public String text(Object... words) {
    return String.join("\n", list(words));
  }

  public long number(Object... words) {
    return Long.parseLong(text(words));
  }

  /** Returns the reply's elements, with nested arrays flattened and nil as the empty string. */
  public List<String> list(Object... words) {
    var arguments = Stream.of(words).skip(1).map(RedisCommands::encode).toArray(byte[][]::new);
    try (var connection = new Jedis(URI.create(url), TIMEOUT_MILLIS)) {
      return flatten(connection.sendCommand(() -> encode(words[0]), arguments)).toList();
    }
  }

  private static byte[] encode(Object word) {
    return word instanceof byte[] bytes ? bytes : word.toString().getBytes(UTF_8);
  }

  private static Stream<String> flatten(@Nullable Object reply) {
    if (reply instanceof List<?> elements) {
      return elements.stream().flatMap(RedisCommands::flatten);
    }
    return Stream.of(reply == null ? "" : new String(encode(reply), UTF_8));
  }
}

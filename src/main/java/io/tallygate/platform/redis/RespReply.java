package io.tallygate.platform.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message from Redis.
 *
 * @param type the first character of the message, which says what it is
 * @param values its strings and nulls, in order, with any nesting removed
 */
public record RespReply(char type, List<byte @Nullable []> values) {
  boolean isError() {
    return type == '-' || type == '!';
  }

  /** Whether Redis sent it unasked. */
  boolean isPush() {
    return type == '>';
  }

  public byte @Nullable [] bytes(int index) {
    return values.get(index);
  }

  public @Nullable String text(int index) {
    byte[] bytes = values.get(index);
    return bytes == null ? null : new String(bytes, UTF_8);
  }
}

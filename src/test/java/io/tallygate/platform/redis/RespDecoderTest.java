package io.tallygate.platform.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RespDecoderTest {
  private static final byte[] STREAM =
      String.join(
              "",
              "+OK\r\n",
              "-NOPERM no\r\n",
              "*3\r\n$4\r\na\r\nb\r\n_\r\n$0\r\n\r\n",
              "*2\r\n$-1\r\n$2\r\né\r\n",
              "*0\r\n",
              ">2\r\n$10\r\ninvalidate\r\n*2\r\n$1\r\nx\r\n$1\r\ny\r\n",
              ">2\r\n$10\r\ninvalidate\r\n_\r\n",
              "%2\r\n+proto\r\n:3\r\n+modules\r\n*0\r\n",
              "=7\r\ntxt:a:b\r\n")
          .getBytes(UTF_8);
  private static final List<String> MESSAGES =
      List.of(
          "+[OK]",
          "-[NOPERM no]",
          "*[a\r\nb, null, ]",
          "*[null, é]",
          "*[]",
          ">[invalidate, x, y]",
          ">[invalidate, null]",
          "%[proto, 3, modules]",
          "=[txt:a:b]");

  private final List<String> received = new ArrayList<>();
  private final RespDecoder decoder = new RespDecoder(reply -> received.add(describe(reply)));

  @Test
  void messagesAreTheSameHoweverTheBytesAreCut() {
    var random = new Random(1);
    for (int longest = 1; longest <= STREAM.length; longest++) {
      received.clear();
      for (int from = 0, to; from < STREAM.length; from = to) {
        to = Math.min(STREAM.length, from + 1 + random.nextInt(longest));
        decoder.feed(Arrays.copyOfRange(STREAM, from, to));
      }
      assertThat(received).isEqualTo(MESSAGES);
    }
  }

  @Test
  void anotherProtocolIsRefused() {
    assertThatThrownBy(() -> decoder.feed("HTTP/1.1 400 Bad Request\r\n".getBytes(UTF_8)))
        .hasMessageContaining("not in Redis's protocol");
  }

  @Test
  void aValueThatNeverEndsIsRefused() {
    decoder.feed("$900000000\r\n".getBytes(UTF_8));
    assertThatThrownBy(() -> decoder.feed(new byte[2 << 20])).hasMessageContaining("too long");
  }

  private static String describe(RespReply reply) {
    return reply.type()
        + IntStream.range(0, reply.values().size()).mapToObj(reply::text).toList().toString();
  }
}

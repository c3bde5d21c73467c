package io.tallygate.counters.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Target;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Streams and dead letters outlive a release, so these bytes must stay readable. */
class ChangeCodecTest {
  private static final long AT = 0x0006_0102_0304_0506L;

  private static final List<Change> CHANGES =
      List.of(
          new ReactionChange(new Target(7, "42"), 0x12345678, 9, "ada", true, AT),
          new ReactionChange(new Target(7, "42"), 8, 9, "é", false, 1),
          new Increment(
              new Target(6, "42"), 5, "bo", -3, new IncrementId.IdempotencyKey(5, "bo", "k"), AT),
          new Increment(
              new Target(6, "文"), 5, "", (1L << 53) - 1, new IncrementId.Serial(-1, 300), 2),
          new ReactionChange(new Target(7, "42", 1027), 8, 9, "a", true, 1),
          new ReactionChange(new Target(7, "42", 1027), 8, 9, "b", true, 1),
          new ReactionChange(new Target(7, "42"), 8, 9, "c", true, 1));

  private static final String GOLDEN =
      """
      01 07 a23432   ce12345678 a3616461 cf0006010203040506 09
      02 07 c0       08         a2c3a9   01                 09
      03 06 a23432   05         a2626f   cf0006010203040506 fd a16b
      04 06 a3e69687 05         a0       02                 cf001fffffffffffff ff cd012c
      05 cd0403
      01 07 a23432   08         a161     01                 09
      01 07 c0       08         a162     01                 09
      01 07 a23432   08         a163     01                 09
      """;

  @Test
  void writesTheStoredFormat() {
    assertThat(ChangeCodec.encode(CHANGES)).inHexadecimal().isEqualTo(bytes(GOLDEN));
  }

  @Test
  void readsTheStoredFormat() {
    assertThat(ChangeCodec.decode(bytes(GOLDEN))).isEqualTo(CHANGES);
  }

  @Test
  void aTagOfALaterReleaseIsNotMisread() {
    assertThatThrownBy(() -> ChangeCodec.decode(bytes("7f 07 a23432 08 a0 01 09")))
        .hasMessageContaining("newer release");
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex.replaceAll("\\s", ""));
  }
}

package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParsingTest {
  private static final Instant NOW = Instant.parse("2030-01-08T00:00:00Z");

  @ParameterizedTest
  @ValueSource(strings = {"042", " ", "...", "a/b?c", "👍️", "\uFFFD"})
  void anIdMayBeAlmostAnyText(String id) {
    assertThat(Ids.check("id", id)).isEqualTo(id);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "a\0", "a\n", "\u007f", "\u0085", "\ud800", "\udc00a"})
  void someTextIsNoId(String id) {
    assertThatThrownBy(() -> Ids.check("user", id))
        .isInstanceOf(ProblemException.class)
        .hasMessageStartingWith("The user ");
  }

  @Test
  void anIdIsMeasuredInBytes() {
    assertThat(Ids.check("id", "👍".repeat(50))).hasSize(100);
    assertThatThrownBy(() -> Ids.check("id", "文".repeat(67))).hasMessageContaining("201 bytes");
  }

  @ParameterizedTest
  @CsvSource({
    "2030-01-01T00:00:00Z,             2030-01-01T00:00:00Z",
    "2030-01-07t02:00:00.123456+02:00, 2030-01-07T00:00:00.123456Z",
    "1894060800000,                    2030-01-08T00:00:00Z",
    "2030-01-08T00:01:00Z,             2030-01-08T00:01:00Z",
    "2030-01-08T03:00:00Z,             2030-01-08T03:00:00Z",
    "9999-01-01T00:00:00.001Z,",
    "9223372036854775807,"
  })
  void aTapKeepsItsDateFromAWeekAgoToAnyThatAClockCouldGive(String text, Instant believed) {
    assertThat(TapTimeParser.read(text, NOW)).isEqualTo(believed);
  }

  @ParameterizedTest
  @CsvSource({
    "2029-12-31T23:59:59.999Z,  422",
    "1894060800,                422",
    "-9223372036854775808,      422",
    "'',                        400",
    "2030-01-07,                400",
    "2030-01-07T00:00:00,       400",
    "2030-02-30T00:00:00Z,      400",
    "2030-01-07T02:00:00 02:00, 400"
  })
  void otherTapTimesAreRefused(String text, int status) {
    assertThatThrownBy(() -> TapTimeParser.read(text, NOW))
        .isInstanceOfSatisfying(
            ProblemException.class,
            refused -> assertThat(refused.problem().status()).isEqualTo(status));
  }

  @Test
  void aKeyIsTheSameQuotedOrBare() {
    assertThat(WriteHeaders.unquote("\"k1\"")).isEqualTo("k1");
    assertThat(WriteHeaders.unquote("\"a\\\"b\\\\\"")).isEqualTo("a\"b\\");
    assertThat(WriteHeaders.unquote("a\"b\\")).isEqualTo("a\"b\\");
    assertThatThrownBy(() -> WriteHeaders.unquote("\"a\"b\"")).isInstanceOf(ProblemException.class);
    assertThatThrownBy(() -> WriteHeaders.unquote("\"a\\\"")).isInstanceOf(ProblemException.class);
  }

  @Test
  void durableIsFoundAmongOtherPreferences() {
    assertThat(List.of("durable", "wait=5, Durable", "durable; x=1"))
        .allMatch(WriteHeaders::namesDurable);
    assertThat(List.of("", "non-durable", "x=durable")).noneMatch(WriteHeaders::namesDurable);
  }
}

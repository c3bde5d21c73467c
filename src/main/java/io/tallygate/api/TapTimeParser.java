package io.tallygate.api;

import static io.tallygate.model.ProblemException.quote;

import com.google.common.primitives.Longs;
import io.tallygate.model.ProblemException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Reads {@code at}, the time of a tap by the caller's clock. */
final class TapTimeParser {
  private static final Duration MAX_AGE = Duration.ofDays(7);

  /** Times are stored as microseconds in a long, and this limit keeps them from overflowing. */
  private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

  private TapTimeParser() {}

  /** Returns null for a time so far ahead that no clock can have given it. */
  static @Nullable Instant read(String text, Instant now) {
    Instant at = parse(text);
    if (at.isBefore(now.minus(MAX_AGE))) {
      throw ProblemException.of(
          422, "tap_too_old", "'at' is " + at + ", over " + MAX_AGE.toDays() + " days ago.");
    }
    return at.isAfter(LATEST) ? null : at;
  }

  private static Instant parse(String text) {
    Long millis = Longs.tryParse(text);
    try {
      return millis == null ? Instant.parse(text) : Instant.ofEpochMilli(millis);
    } catch (DateTimeParseException e) {
      String hint = text.contains(" ") ? " In a URL, write + as %2B." : "";
      String expected = "a time such as 2030-01-31T09:30:00Z, or milliseconds since 1970.";
      throw ProblemException.badRequest(
          "invalid_time", "'at' is " + quote(text) + "; expected " + expected + hint);
    }
  }
}

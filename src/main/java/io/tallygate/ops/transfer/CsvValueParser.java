package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Range;
import com.google.common.primitives.Longs;
import io.tallygate.model.Counter;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the times and the numbers of a file, and rejects any that is ambiguous. */
final class CsvValueParser {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("uuuu-M-d[['T'][' ']H:mm[:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendPattern("]][' ']['UTC'][")
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final Set<String> NO_TIME = Set.of("", "\\N", "NULL", "null");

  /** As milliseconds these are in 1970. They are more likely seconds, dates or day numbers. */
  private static final Range<Long> UNLIKELY_MILLIS = Range.open(0L, 10_000_000_000L);

  private static final Pattern INTEGER = Pattern.compile("([+-]?\\d+)(?:[.,]00?)?");
  private static final Pattern GROUPED =
      Pattern.compile(
          "([+-]?[1-9]\\d{0,2}([,.' \u00A0\u202F])\\d{3}(?:\\2\\d{3})*)(?:(?!\\2)[.,]00?)?");
  private static final Pattern SCIENTIFIC =
      Pattern.compile("-?\\d(?:\\.\\d{1,20})?[eE]\\+?\\d\\d?");
  private static final Pattern THOUSANDS_OR_DECIMALS = Pattern.compile("[+-]?\\d+[.,]000");
  private static final char TYPOGRAPHIC_MINUS = '−';
  private static final CharMatcher OF_INTEGER = CharMatcher.anyOf("-0123456789");

  private final @Nullable ZoneId zone;
  private final ImportWarnings warnings;

  /** The zone is for times without an offset. If it is null, they are UTC, with a warning. */
  CsvValueParser(@Nullable ZoneId zone, ImportWarnings warnings) {
    this.zone = zone;
    this.warnings = warnings;
  }

  /** Returns microseconds since 1970. A future time is rejected, as it would beat live changes. */
  long time(String cell, SourceLine line) {
    String text = cell.strip();
    if (NO_TIME.contains(text)) {
      warnings.add(Warning.NO_TIME, line);
      return 0;
    }
    Instant at = instant(text, line);
    if (at.isBefore(Instant.EPOCH) || at.isAfter(Instant.now().plus(Reaction.MAX_CLOCK_SKEW))) {
      throw line.error(
          "'at' is %s, which is %s: before 1970 or in the future.".formatted(quote(text), at));
    }
    return Micros.of(at);
  }

  private Instant instant(String text, SourceLine line) {
    Long millis = Longs.tryParse(text);
    if (millis != null) {
      if (UNLIKELY_MILLIS.contains(millis)) {
        warnings.add(Warning.SMALL_TIME, line);
      }
      return Instant.ofEpochMilli(millis);
    }
    try {
      TemporalAccessor parsed = TIME.parse(text.replace('/', '-'));
      LocalTime time =
          requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
      return LocalDate.from(parsed).atTime(time).atZone(zoneOf(parsed, text, line)).toInstant();
    } catch (DateTimeException e) {
      throw line.error(
          "'at' is "
              + quote(text)
              + "; expected a time such as 2030-01-31T09:30:00Z or 2030-01-31 09:30:00+00, or milliseconds since 1970.");
    }
  }

  private ZoneId zoneOf(TemporalAccessor parsed, String text, SourceLine line) {
    ZoneOffset offset = parsed.query(TemporalQueries.offset());
    if (offset != null) {
      return offset;
    }
    if (Ascii.toUpperCase(text).endsWith("UTC")) {
      return ZoneOffset.UTC;
    }
    if (zone == null) {
      warnings.add(Warning.NO_ZONE, line);
    }
    return requireNonNullElse(zone, ZoneOffset.UTC);
  }

  /** Counts are integers, so 1.040 can only mean 1040, but 1.000 could mean 1 or 1000. */
  static long count(String cell, CsvReader.Row row) {
    String text = cell.strip().replace(TYPOGRAPHIC_MINUS, '-');
    boolean commaIsThousands = row.separator().equals(",") && text.contains(",");
    if (THOUSANDS_OR_DECIMALS.matcher(text).matches() && !commaIsThousands) {
      throw row.error(
          "The value %s may have thousands or decimals. Save it as plain digits.", quote(text));
    }
    Long value = parseInteger(text);
    if (value == null || value > Counter.MAX_COUNT || value < -Counter.MAX_COUNT) {
      throw row.error(
          "The value is %s; expected a whole number with all its digits, at most %d from zero.",
          quote(text), Counter.MAX_COUNT);
    }
    return value;
  }

  private static @Nullable Long parseInteger(String text) {
    if (SCIENTIFIC.matcher(text).matches()) {
      var number = new BigDecimal(text);
      boolean hasEveryDigit = number.scale() >= 0; // 1.04E+03 may have been 1043
      return hasEveryDigit ? Longs.tryParse(number.stripTrailingZeros().toPlainString()) : null;
    }
    for (Pattern form : List.of(INTEGER, GROUPED)) {
      Matcher found = form.matcher(text);
      if (found.matches()) {
        return Longs.tryParse(OF_INTEGER.retainFrom(found.group(1)));
      }
    }
    return null;
  }
}

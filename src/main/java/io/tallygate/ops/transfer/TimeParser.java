package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the times of a file, and refuses any that has two readings. */
final class TimeParser {
  private static final long EARLIEST_NUMBER = Micros.of(Instant.parse("1990-01-01T00:00:00Z"));
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}(\\.\\d{1,9})?");
  private static final Pattern DAY_AND_MONTH = Pattern.compile("\\d\\d?[-/.]\\d\\d?[-/.]\\d");

  /** Slashes are read as hyphens. {@code uu} is a year of this century. */
  private static final List<String> DATES =
      List.of(
          "uuuu-M-d",
          "uuuu.M.d",
          "[EEE, ]d[ ][-][MMMM][MMM][ ][-]uuuu",
          "d-MMM-uu",
          "[EEEE, ][MMMM][MMM] d[,] uuuu");

  private static final List<String> CLOCKS = List.of("H:mm", "h:mm");

  /** Which of the first two numbers is the day, in a date such as 2/08/2016. */
  enum DateOrder {
    DMY,
    MDY;

    List<String> patterns() {
      String start = this == DMY ? "d[-][.]M[-][.]" : "M[-][.]d[-][.]";
      return List.of(start + "uuuu", start + "uu");
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  private final @Nullable ZoneId zone;
  private final @Nullable DateOrder order;
  private final ImportWarnings warnings;

  /** No text fits two of them. The one that fitted last comes first, because a miss is slow. */
  private final List<DateTimeFormatter> formats = new ArrayList<>();

  TimeParser(ImportOptions options, ImportWarnings warnings) {
    this.zone = options.zone;
    this.order = options.dateOrder;
    this.warnings = warnings;
    DATES.forEach(this::addFormats);
    if (order != null) {
      order.patterns().forEach(this::addFormats);
    }
  }

  private void addFormats(String date) {
    for (String clock : CLOCKS) {
      formats.add(
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(date + "[['T'][,][' ']" + clock + "[:ss")
              .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
              .appendPattern(clock.startsWith("h") ? "][' ']a]" : "]]")
              .appendPattern("[' ']['UTC']['GMT'][")
              .parseLenient()
              .appendOffset("+HH", "Z")
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT));
    }
  }

  /** Returns microseconds since 1970. A future time is refused, as it would beat live changes. */
  long parse(String cell, SourceLine line) {
    String text = cell.strip();
    if (NUMBER.matcher(text).matches()) {
      return fromNumber(text, line);
    }
    Instant at = toInstant(parseDate(text), text, line);
    if (at.isBefore(Instant.EPOCH) || at.isAfter(latest())) {
      throw new BadRowException(
          "'at' is %s, which is %s: before 1970 or in the future.", quote(text), at);
    }
    return Micros.of(at);
  }

  private static Instant latest() {
    return Instant.now().plus(Reaction.MAX_CLOCK_SKEW);
  }

  /** The span from 1990 to now is narrow enough that at most one reading falls in it. */
  private long fromNumber(String text, SourceLine line) {
    var number = new BigDecimal(text);
    var readings =
        new ArrayList<>(List.of(number.movePointRight(6), number.movePointRight(3), number));
    if (text.length() == "20300131".length()) {
      try {
        var day = LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE);
        readings.add(BigDecimal.valueOf(Micros.of(toInstant(day, text, line))));
      } catch (DateTimeException notADate) {
        // It is then refused below, as eight digits are too few for any unit.
      }
    }
    long latest = Micros.of(latest());
    for (BigDecimal micros : readings) {
      if (micros.doubleValue() >= EARLIEST_NUMBER && micros.doubleValue() <= latest) {
        return micros.longValue();
      }
    }
    throw new BadRowException(
        "'at' is %s, which is not between 1990 and now as seconds, milliseconds or microseconds since 1970, or as a date such as 20200131.",
        quote(text));
  }

  private TemporalAccessor parseDate(String text) {
    String plain = text.replace('/', '-').replace('\u00A0', ' ').replace('\u202F', ' ');
    for (int i = 0; i < formats.size(); i++) {
      try {
        TemporalAccessor parsed = formats.get(i).parse(plain);
        Collections.swap(formats, 0, i);
        return parsed;
      } catch (DateTimeException inAnotherFormat) {
        // The next one is tried.
      }
    }
    if (!DAY_AND_MONTH.matcher(text).lookingAt()) {
      throw new BadRowException(
          "'at' is %s; expected a time such as 2020-01-31T09:30:00Z or 2020-01-31 09:30:00+00, or seconds since 1970.",
          quote(text));
    }
    throw order == null
        ? new BadRowException(
            "'at' is %s. Say whether the day or the month comes first, with --date-order dmy or mdy.",
            quote(text))
        : new BadRowException(
            "'at' is %s, which is no time with --date-order %s.", quote(text), order);
  }

  private Instant toInstant(TemporalAccessor parsed, String text, SourceLine line) {
    LocalTime time =
        requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
    return LocalDate.from(parsed).atTime(time).atZone(zoneOf(parsed, text, line)).toInstant();
  }

  private ZoneId zoneOf(TemporalAccessor parsed, String text, SourceLine line) {
    ZoneOffset offset = parsed.query(TemporalQueries.offset());
    if (offset != null) {
      return offset;
    }
    String upper = Ascii.toUpperCase(text);
    if (upper.endsWith("UTC") || upper.endsWith("GMT")) {
      return ZoneOffset.UTC;
    }
    if (zone == null) {
      warnings.add(Warning.NO_ZONE, line);
    }
    return requireNonNullElse(zone, ZoneOffset.UTC);
  }
}

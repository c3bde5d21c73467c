package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import io.tallygate.model.Counter;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses a count as spreadsheets spell it, and refuses one that has two readings. */
final class CountParser {
  private static final Pattern INTEGER = Pattern.compile("([+-]?\\d+)(?:[.,]00?)?");
  private static final Pattern GROUPED =
      Pattern.compile(
          "([+-]?[1-9]\\d{0,2}([,.' \u00A0\u202F])\\d{3}(?:\\2\\d{3})*)(?:(?!\\2)[.,]00?)?");
  private static final Pattern SCIENTIFIC =
      Pattern.compile("-?\\d(?:\\.\\d{1,20})?[eE]\\+?\\d\\d?");
  private static final Pattern THOUSANDS_OR_DECIMALS = Pattern.compile("[+-]?\\d+[.,]000");
  private static final char TYPOGRAPHIC_MINUS = '−';
  private static final CharMatcher OF_INTEGER = CharMatcher.anyOf("-0123456789");

  private CountParser() {}

  /** Counts are integers, so 1.040 can only mean 1040, but 1.000 could mean 1 or 1000. */
  static long parse(String cell, String separator) {
    String text = cell.strip().replace(TYPOGRAPHIC_MINUS, '-');
    boolean commaIsThousands = separator.equals(",") && text.contains(",");
    if (THOUSANDS_OR_DECIMALS.matcher(text).matches() && !commaIsThousands) {
      throw new BadRowException(
          "The value %s may have thousands or decimals. Save it as plain digits.", quote(text));
    }
    Long value = parseInteger(text);
    if (value == null || value > Counter.MAX_COUNT || value < -Counter.MAX_COUNT) {
      throw new BadRowException(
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

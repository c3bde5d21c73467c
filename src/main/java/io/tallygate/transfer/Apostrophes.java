package io.tallygate.transfer;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/**
 * Keeps ids as text in a spreadsheet, in a way that an import can undo without guessing.
 *
 * <p>A row with an id that a spreadsheet would run or alter gets an apostrophe before its type and
 * before each of its ids. No type starts with one, so the type says whether the ids' are real.
 */
final class Apostrophes {
  static final String MARK = "'";

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher NUMBER_OR_DATE = DIGIT.or(CharMatcher.anyOf(" .,:/-+%eE"));

  /** A spreadsheet rounds longer numbers. */
  private static final int EXACT_DIGITS = 15;

  private Apostrophes() {}

  static boolean areNeededFor(String id) {
    if (DIGIT.matchesAllOf(id)) {
      return id.length() > EXACT_DIGITS || (id.length() > 1 && id.charAt(0) == '0');
    }
    return !Character.isLetterOrDigit(id.codePointAt(0))
        || CharMatcher.whitespace().matches(id.charAt(id.length() - 1))
        || (DIGIT.matches(id.charAt(0)) && NUMBER_OR_DATE.matchesAllOf(id))
        || Ascii.equalsIgnoreCase(id, "true")
        || Ascii.equalsIgnoreCase(id, "false");
  }
}

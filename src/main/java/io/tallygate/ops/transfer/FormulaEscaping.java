package io.tallygate.ops.transfer;

import com.google.common.base.CharMatcher;

/**
 * Keeps ids as text in a spreadsheet, in a way that an import can undo without guessing.
 *
 * <p>A row with an id that a spreadsheet would run gets an apostrophe before its type and before
 * each of its ids. No type starts with one, so the type says whether the ids' are real.
 */
final class FormulaEscaping {
  static final String MARK = "'";

  private static final CharMatcher FORMULA = CharMatcher.anyOf("=+-@＝＋－＠");

  private FormulaEscaping() {}

  static boolean areNeededFor(String id) {
    return FORMULA.indexIn(id.strip()) == 0;
  }
}

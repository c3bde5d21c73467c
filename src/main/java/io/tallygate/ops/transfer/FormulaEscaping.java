package io.tallygate.ops.transfer;

import com.google.common.base.CharMatcher;

/**
 * Stops a spreadsheet from running ids as formulas, in a way that an import can undo exactly.
 *
 * <p>If any id of a row looks like a formula, its type and all its ids get a leading apostrophe. No
 * real type starts with one, so the type shows whether the ids' apostrophes were added.
 */
final class FormulaEscaping {
  static final String PREFIX = "'";

  private static final CharMatcher FORMULA = CharMatcher.anyOf("=+-@＝＋－＠");

  private FormulaEscaping() {}

  static boolean isNeededFor(String id) {
    return FORMULA.indexIn(id.strip()) == 0;
  }
}

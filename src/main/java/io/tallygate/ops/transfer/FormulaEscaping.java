package io.tallygate.ops.transfer;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;

/**
 * Stops a spreadsheet from running ids and texts as formulas, in a way that an import can undo
 * exactly.
 *
 * <p>If any of them in a row looks like a formula, they all get a leading apostrophe, and so does
 * the type. No real type starts with one, so the type shows whether the apostrophes were added.
 */
final class FormulaEscaping {
  static final String PREFIX = "'";

  private static final CharMatcher FORMULA = CharMatcher.anyOf("=+-@＝＋－＠");

  private FormulaEscaping() {}

  /**
   * Escapes a row if it needs that. Empty cells, and those of the fields to skip, stay as they are.
   */
  static List<String> escape(List<Field> fields, List<String> cells, List<Field> skipped) {
    boolean needed = false;
    for (int i = 0; i < fields.size(); i++) {
      needed |= fields.get(i).isVerbatim() && isFormula(cells.get(i));
    }
    if (!needed) {
      return cells;
    }
    var escaped = new ArrayList<>(cells);
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      boolean isAbsent = cells.get(i).isEmpty() || skipped.contains(field);
      if (field == Field.TYPE || (field.isVerbatim() && !isAbsent)) {
        escaped.set(i, PREFIX + cells.get(i));
      }
    }
    return escaped;
  }

  /** Makes one cell safe that need not be read back exactly. */
  static String defuse(String cell) {
    return isFormula(cell) && Longs.tryParse(cell) == null ? PREFIX + cell : cell;
  }

  private static boolean isFormula(String cell) {
    String text = cell.stripLeading();
    return !text.isEmpty() && FORMULA.matches(text.charAt(0));
  }
}

package io.tallygate.ops.transfer;

import java.util.List;

/**
 * One row of a file, below its header.
 *
 * @param isFirstOrLast whether it is where a spreadsheet would put a row of totals
 */
record CsvRow(SourceLine line, CsvHeader header, List<String> cells, boolean isFirstOrLast) {
  String get(Field field) {
    return header.columns().cell(field, cells);
  }

  /** Whether an export has put {@link FormulaEscaping}'s prefix before its ids. */
  boolean isEscaped() {
    return get(Field.TYPE).strip().startsWith(FormulaEscaping.PREFIX);
  }

  /** Databases write a null as one of these words. In an export they are ordinary text. */
  boolean lacks(Field field) {
    String cell = get(field);
    if (cell.isEmpty() || line.file().isExport()) {
      return cell.isEmpty();
    }
    String text = cell.strip();
    return text.equals("NULL")
        || text.equals("\\N")
        || (!field.isVerbatim() && (text.isEmpty() || text.equalsIgnoreCase("null")));
  }
}

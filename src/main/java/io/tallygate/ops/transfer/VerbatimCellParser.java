package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;

import io.tallygate.model.CommentText;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import java.nio.charset.Charset;
import java.util.regex.Pattern;

/** Reads ids and texts exactly as they were written, and refuses those damaged on the way. */
record VerbatimCellParser(Charset encoding, ImportWarnings warnings) {
  /** With neither a point nor a sign, as in 12e4, it is more likely to be hexadecimal. */
  private static final Pattern FLOAT =
      Pattern.compile("-?\\d+(?:[.,]0+|[.,]\\d+[eE][+-]?\\d+|[eE][+-]\\d+)");

  String id(CsvRow row, Field field) {
    try {
      String id = Ids.check(field.toString(), verbatim(row, field));
      if (!row.line().file().isExport() && !row.isEscaped() && FLOAT.matcher(id).matches()) {
        refuseFloatUnlessChosen(row, field, id);
      }
      if (isPadded(id) && !row.line().file().isExport()) {
        warnings.add(Warning.SPACED_ID, row.line());
      }
      return id;
    } catch (ProblemException refused) {
      throw new BadRowException("%s", refused.problem().detail());
    }
  }

  String text(CsvRow row) {
    try {
      return CommentText.check(verbatim(row, Field.TEXT));
    } catch (ProblemException refused) {
      throw new BadRowException("%s", refused.problem().detail());
    }
  }

  private void refuseFloatUnlessChosen(CsvRow row, Field field, String id) {
    if (!row.header().columns().isChosen(field)) {
      throw new BadRowException(
          "The %s is %s, which a spreadsheet or a script may have made of a whole number. Dump it again as text, or keep it as it is with --column %s=HEADER.",
          field, quote(id), field);
    }
    warnings.add(Warning.FLOAT_ID, row.line());
  }

  private String verbatim(CsvRow row, Field field) {
    String cell = row.get(field);
    if (row.lacks(field)) {
      throw new BadRowException("The %s is %s.", field, cell.isEmpty() ? "empty" : cell.strip());
    }
    if (cell.indexOf(CsvReader.UNDECODABLE) >= 0
        && cell.codePoints().anyMatch(each -> each == CsvReader.UNDECODABLE)) {
      throw new BadRowException(
          "The %s is not in %s. Name the file's encoding with --encoding.", field, encoding);
    }
    if (!row.isEscaped()) {
      return unpad(row, field, cell);
    }
    if (!cell.startsWith(FormulaEscaping.PREFIX)) {
      throw new BadRowException("The type starts with an apostrophe, so the %s must too.", field);
    }
    return cell.substring(1);
  }

  /** Outer spaces may be part of an id, so they are cut only if the row is padded elsewhere. */
  private String unpad(CsvRow row, Field field, String cell) {
    if (!isPadded(cell) || !isPaddedRow(row)) {
      return cell;
    }
    if (cell.strip().startsWith("\"")) {
      throw new BadRowException(
          "The %s has a space before its quotes. Take the padding out.", field);
    }
    warnings.add(Warning.TRIMMED_ID, row.line());
    return cell.strip();
  }

  private static boolean isPaddedRow(CsvRow row) {
    return row.header().columns().isPadded()
        || isPadded(row.get(Field.TYPE))
        || isPadded(row.get(Field.COUNTER));
  }

  private static boolean isPadded(String cell) {
    return cell.strip().length() != cell.length();
  }
}

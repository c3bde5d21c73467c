package io.tallygate.ops.transfer;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * The first row that names every required column. It also decides the separator, because only one
 * separator splits it into those names. A data row could not, since an id may contain any.
 *
 * @param record its number among the file's records, from 1. Earlier records are titles.
 */
record CsvHeader(CSVFormat format, long record, List<String> names) {
  private static final List<CSVFormat> FORMATS =
      Stream.of(',', '\t', ';')
          .map(each -> CSVFormat.RFC4180.builder().setDelimiter(each).get())
          .toList();
  private static final CharMatcher PADDING =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\"\uFEFF"));
  private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z])[ _-](?=[a-z])");

  /** Searches the first characters of a file for the header. */
  static CsvHeader find(Path file, String start, List<String> required) throws IOException {
    CsvHeader best = new CsvHeader(CSVFormat.RFC4180, 0, List.of());
    for (CSVFormat format : FORMATS) {
      for (CsvHeader row : rows(format, start)) {
        best = row.lacks(required).size() < best.lacks(required).size() ? row : best;
      }
    }
    String missing = String.join(", ", best.lacks(required));
    if (!missing.isEmpty()) {
      throw new TransferException(
          "%s has no header that names %s. It needs the columns %s, between commas, tabs or semicolons."
              .formatted(file, missing, String.join(", ", required)));
    }
    return best;
  }

  private static List<CsvHeader> rows(CSVFormat format, String start) throws IOException {
    var rows = new ArrayList<CsvHeader>();
    try (CSVParser parser = format.parse(new StringReader(start))) {
      for (CSVRecord row : parser) {
        List<String> names = row.stream().map(CsvHeader::name).toList();
        rows.add(new CsvHeader(format, row.getRecordNumber(), names));
      }
      return rows;
    } catch (UncheckedIOException cutOffOrInAnotherFormat) {
      return rows;
    }
  }

  /** Makes names such as {@code User ID} and {@code userId} match {@code user_id}. */
  private static String name(String cell) {
    return WORD_BREAK.matcher(Ascii.toLowerCase(PADDING.trimFrom(cell))).replaceAll("");
  }

  private List<String> lacks(List<String> required) {
    return required.stream().filter(column -> !names.contains(name(column))).toList();
  }

  /** Returns -1 for a column that is absent. */
  int indexOf(String column, SourceLine line) {
    int index = names.indexOf(name(column));
    if (index != names.lastIndexOf(name(column))) {
      throw line.error("Two columns are named " + column + ".");
    }
    return index;
  }
}

package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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
record CsvHeader(CSVFormat format, long record, ColumnMapping columns) {
  private static final List<CSVFormat> FORMATS =
      Stream.of(',', '\t', ';', '|')
          .map(each -> CSVFormat.RFC4180.builder().setDelimiter(each).get())
          .toList();
  private static final Pattern JSON = Pattern.compile("\\s*(\\{\\s*\"|\\[\\s*[\\[\\]{\"])");
  private static final String ZIP = "PK\3\4";
  private static final int MAX_NAMES_SHOWN = 20;

  /** Searches the first characters of a file for the header. */
  static CsvHeader find(InputFile file, String start, Function<List<String>, ColumnMapping> mapper)
      throws IOException {
    if (start.isBlank()) {
      throw new TransferException(file + " is empty.");
    }
    CsvHeader best = new CsvHeader(CSVFormat.RFC4180, 0, mapper.apply(List.of()));
    for (CSVFormat format : FORMATS) {
      for (CsvHeader row : rows(format, start, mapper)) {
        best = row.isBetterThan(best) ? row : best;
      }
    }
    if (!best.columns.missing().isEmpty()) {
      throw new TransferException(file + " " + best.whyNot(start));
    }
    return best;
  }

  private static List<CsvHeader> rows(
      CSVFormat format, String start, Function<List<String>, ColumnMapping> mapper)
      throws IOException {
    var rows = new ArrayList<CsvHeader>();
    try (CSVParser parser = format.parse(new StringReader(start))) {
      for (CSVRecord row : parser) {
        rows.add(new CsvHeader(format, row.getRecordNumber(), mapper.apply(row.toList())));
      }
      return rows;
    } catch (UncheckedIOException cutOffOrInAnotherFormat) {
      return rows;
    }
  }

  /** Of rows that name no field at all, the widest is the likeliest to be meant as the header. */
  private boolean isBetterThan(CsvHeader other) {
    int gain = other.columns.missing().size() - columns.missing().size();
    return gain > 0
        || (gain == 0 && other.columns.names().size() < 2 && columns.names().size() >= 2);
  }

  private String whyNot(String start) {
    if (JSON.matcher(start).lookingAt()) {
      return "is JSON, and the import reads CSV.";
    }
    if (start.startsWith(ZIP)) {
      return "is a workbook or a ZIP archive, and the import reads CSV.";
    }
    List<Field> missing = columns.missing();
    String found =
        columns.names().stream()
            .limit(MAX_NAMES_SHOWN)
            .map(name -> quote(name))
            .collect(joining(", "));
    return "has no column for %s. Its header seems to be %s. Use %s. The import reads CSV with a header, and with commas, tabs, semicolons or pipes."
        .formatted(
            missing.stream().map(columns::wanted).collect(joining(", ")),
            found.isEmpty() ? "absent" : found,
            missing.stream().map(CsvHeader::optionFor).collect(joining(", ")));
  }

  private static String optionFor(Field field) {
    String column = "--column " + field + "=HEADER";
    return field == Field.TYPE || field == Field.COUNTER
        ? "--" + field + " NAME or " + column
        : column;
  }
}

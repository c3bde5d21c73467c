package io.tallygate.ops.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/**
 * Ends the import at the first bad row. With {@code --skip-bad} it writes them to a file instead,
 * which can be mended and imported. Safe from any thread.
 */
final class BadRows implements AutoCloseable {
  private final @Nullable Path path;
  private final List<Field> fields;
  private final @Nullable CSVPrinter out;
  private long count;

  BadRows(ImportOptions options) {
    this.path = options.skipBad;
    this.fields =
        options.kinds().stream().flatMap(kind -> kind.fields().stream()).distinct().toList();
    this.out = path == null ? null : create(path, options.files());
    write(Lists.transform(fields, Field::toString), "file", "line", "reason");
  }

  private static CSVPrinter create(Path path, List<Path> inputs) {
    try {
      for (Path input : inputs) {
        if (Files.exists(path) && Files.exists(input) && Files.isSameFile(path, input)) {
          throw new TransferException(
              "--skip-bad would overwrite " + input + ". Name another file.");
        }
      }
      // This writer replaces what is not text, where that of Files would fail.
      var text = new OutputStreamWriter(Files.newOutputStream(path), UTF_8);
      return new CSVPrinter(new BufferedWriter(text), Exporter.FORMAT);
    } catch (IOException e) {
      throw TransferException.of("Cannot write " + path, e);
    }
  }

  /** Rejects a row that could not be parsed. */
  void reject(CsvRow row, String reason) {
    List<String> cells = Lists.transform(fields, row::get);
    // NULL must stay bare, or it would be read back as an id.
    var absent = fields.stream().filter(row::lacks).toList();
    reject(
        row.line(),
        row.isEscaped() ? cells : FormulaEscaping.escape(fields, cells, absent),
        reason);
  }

  /** Rejects a row that disagrees with other rows, or that PostgreSQL refused. */
  void reject(ParsedRow row, String reason) {
    Map<Field, String> parsed = row.cells();
    List<String> cells = Lists.transform(fields, field -> parsed.getOrDefault(field, ""));
    reject(row.line(), FormulaEscaping.escape(fields, cells, List.of()), reason);
  }

  private synchronized void reject(SourceLine line, List<String> cells, String reason) {
    if (out == null) {
      throw line.error(reason);
    }
    count++;
    write(cells, line.file().toString(), Long.toString(line.number()), reason);
  }

  private void write(List<String> cells, String... more) {
    var record = new ArrayList<>(cells);
    record.addAll(List.of(more));
    try {
      if (out != null) {
        out.printRecord(Lists.transform(record, FormulaEscaping::defuse));
      }
    } catch (IOException e) {
      throw TransferException.of("Cannot write " + path, e);
    }
  }

  synchronized List<String> lines() {
    return count == 0 ? List.of() : List.of("Bad rows, skipped: " + count + ". See " + path + ".");
  }

  @Override
  public synchronized void close() {
    try {
      if (out != null) {
        out.close();
      }
    } catch (IOException e) {
      throw TransferException.of("Cannot write " + path, e);
    }
  }
}

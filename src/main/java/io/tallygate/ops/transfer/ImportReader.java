package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;

import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import io.tallygate.ops.transfer.ParsedRow.ParsedComment;
import io.tallygate.ops.transfer.ParsedRow.ParsedCount;
import io.tallygate.ops.transfer.ParsedRow.ParsedReaction;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads an import's files. It passes the good rows on, and accounts for all the others. */
final class ImportReader {
  private final TypeRegistry types;
  private final ImportOptions options;
  private final ImportWarnings warnings;
  private final ImportPreview preview;
  private final BadRows badRows;

  /** What {@code --column} names, and no file has had so far. */
  private final Map<Field, String> unseenColumns;

  private int headersLeft;

  ImportReader(
      TypeRegistry types,
      ImportOptions options,
      ImportWarnings warnings,
      ImportPreview preview,
      BadRows badRows) {
    this.types = types;
    this.options = options;
    this.warnings = warnings;
    this.preview = preview;
    this.badRows = badRows;
    this.unseenColumns = options.columns();
    this.headersLeft = options.files().size();
  }

  void reactions(InputFile file, Consumer<ParsedReaction> each) {
    read(file, FileKind.REACTIONS, RowParser::reaction, each);
  }

  void counts(InputFile file, Consumer<ParsedCount> each) {
    read(file, FileKind.COUNTS, RowParser::count, each);
  }

  void comments(InputFile file, Consumer<ParsedComment> each) {
    read(file, FileKind.COMMENTS, RowParser::comment, each);
  }

  private <R extends ParsedRow> void read(
      InputFile file,
      FileKind kind,
      BiFunction<RowParser, CsvRow, @Nullable R> parse,
      Consumer<R> each) {
    var parser = new RowParser(types, options, warnings);
    Consumer<CsvRow> onRow =
        row -> {
          if (parser.isTotalsRow(row)) {
            warnings.add(Warning.TOTALS_ROW, row.line());
            return;
          }
          try {
            R parsed = parse.apply(parser, refuseExtraCells(row));
            if (parsed != null) {
              preview.addRow(parsed);
              each.accept(parsed);
            }
          } catch (BadRowException bad) {
            badRows.reject(row, String.valueOf(bad.getMessage()));
          }
        };
    new CsvReader(file, kind, options).read(columns -> onHeader(file, kind, columns), onRow);
  }

  private void onHeader(InputFile file, FileKind kind, ColumnMapping columns) {
    unseenColumns.keySet().removeIf(columns::isChosen);
    if (--headersLeft == 0 && !unseenColumns.isEmpty()) {
      var unseen = unseenColumns.entrySet().iterator().next();
      throw new TransferException(
          "--column names %s for %s, and no file has both that column and that field."
              .formatted(quote(unseen.getValue()), unseen.getKey()));
    }
    warnings.addIgnoredColumns(file, columns.ignored());
    preview.addFile(file, kind, columns);
  }

  private static CsvRow refuseExtraCells(CsvRow row) {
    List<String> cells = row.cells();
    int width = row.header().columns().names().size();
    if (cells.size() > width && !cells.stream().skip(width).allMatch(String::isBlank)) {
      throw new BadRowException(
          "The row has %d cells and the header %d. A cell that holds the separator needs quotes.",
          cells.size(), width);
    }
    return row;
  }
}

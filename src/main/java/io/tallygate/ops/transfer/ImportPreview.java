package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;
import static java.util.stream.Collectors.joining;

import io.tallygate.model.Micros;
import io.tallygate.ops.transfer.ParsedRow.ParsedComment;
import io.tallygate.ops.transfer.ParsedRow.ParsedReaction;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** What a dry run shows of each file, so that a wrong reading is noticed before it is stored. */
final class ImportPreview {
  private static final int SAMPLE_ROWS = 5;

  private final List<FilePreview> files = new ArrayList<>();

  private record FilePreview(
      InputFile file,
      FileKind kind,
      ColumnMapping columns,
      List<ParsedRow> sample,
      LongSummaryStatistics times) {
    List<String> lines() {
      var lines = new ArrayList<String>();
      lines.add(file + " is read as " + kind + ":");
      columns.describe().forEach(source -> lines.add("  " + source));
      sample.forEach(row -> lines.add("  Line " + row.line().number() + ": " + show(row.cells())));
      if (times.getCount() > 0) {
        lines.add(
            "  Its times are from %s to %s."
                .formatted(Micros.toInstant(times.getMin()), Micros.toInstant(times.getMax())));
      }
      return lines;
    }

    private String show(Map<Field, String> cells) {
      return kind.fields().stream()
          .map(field -> field + " " + quote(cells.getOrDefault(field, "")))
          .collect(joining(", "));
    }
  }

  void addFile(InputFile file, FileKind kind, ColumnMapping columns) {
    files.add(new FilePreview(file, kind, columns, new ArrayList<>(), new LongSummaryStatistics()));
  }

  /** The row is from the file that was added last. */
  void addRow(ParsedRow row) {
    FilePreview file = files.get(files.size() - 1);
    if (file.sample().size() < SAMPLE_ROWS) {
      file.sample().add(row);
    }
    if (row instanceof ParsedReaction reaction) {
      file.times().accept(reaction.at());
    } else if (row instanceof ParsedComment comment) {
      file.times().accept(comment.at());
    }
  }

  List<String> lines() {
    return files.stream().flatMap(file -> file.lines().stream()).toList();
  }
}

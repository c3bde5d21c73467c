package io.tallygate.ops.transfer;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Collects the things that an import did and its operator may not expect. Safe from any thread. */
final class ImportWarnings {
  enum Warning {
    TOTALS_ROW("Rows named Total at the top or the bottom, left out"),
    NO_VALUE("Rows with an empty count, left out"),
    NO_TIME("Reactions with no 'at', dated 1970"),
    NO_ZONE("Times with no offset, read as UTC (see --time-zone)"),
    FLOAT_ID("Ids that look like rounded numbers, kept because --column names their column"),
    SPACED_ID("Ids that start or end with a space, kept as they are"),
    TRIMMED_ID("Cells trimmed because their header, type or counter is padded too"),
    COMMENT_TOTAL("Counts of comments, skipped because the stored comments decide them"),
    ROLLUP_TOTAL("Counts of rollups, skipped because they are computed"),
    TARGET_DELETED("Counts and comments of deleted targets, left out"),
    OWN_COUNT("Counts that were exported from this database, left alone"),
    BELOW_LISTED("Totals below the number of their reactions, which stands instead"),
    EXACT_ALREADY_WRITTEN("Exact counters that were written before, left alone"),
    DELETED_COMMENT("Comments with no user and no text, read as deleted"),
    NEW_COMMENT_ID("Comments with a new id, because theirs was taken or is not a number");

    private final String text;

    Warning(String text) {
      this.text = text;
    }
  }

  private record Seen(long times, SourceLine example) {}

  private final List<String> ignoredColumns = new ArrayList<>();
  private final Map<Warning, Seen> seen = new EnumMap<>(Warning.class);

  synchronized void add(Warning warning, SourceLine line) {
    Seen before = seen.getOrDefault(warning, new Seen(0, line));
    seen.put(warning, new Seen(before.times() + 1, before.example()));
  }

  synchronized void addIgnoredColumns(InputFile file, List<String> names) {
    if (!names.isEmpty()) {
      String quoted = names.stream().map(TransferException::quote).collect(joining(", "));
      ignoredColumns.add(file + " has columns that were ignored: " + quoted + ".");
    }
  }

  synchronized List<String> lines() {
    var lines = new ArrayList<>(ignoredColumns);
    seen.forEach(
        (warning, each) ->
            lines.add("%s: %d, such as %s.".formatted(warning.text, each.times(), each.example())));
    return lines;
  }
}

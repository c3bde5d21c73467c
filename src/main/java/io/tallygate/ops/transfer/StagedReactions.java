package io.tallygate.ops.transfer;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Counter;
import io.tallygate.ops.transfer.ParsedRow.ParsedReaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The rows of an import's reactions files, in a temporary table. */
record StagedReactions(
    StagingSession session, Map<Integer, Counter> counters, List<InputFile> files) {

  /** Returns the number of rows. */
  long fill(ImportReader reader) throws SQLException {
    var copy = session.copy("copy_reactions");
    for (InputFile file : files) {
      int index = files.indexOf(file);
      reader.reactions(
          file,
          each ->
              copy.add(
                  index,
                  file.isOwnExport() ? 't' : 'f',
                  each.line().number(),
                  each.counter().id(),
                  each.counter().groupId(),
                  each.id(),
                  each.user(),
                  each.at()));
    }
    return copy.end();
  }

  /**
   * Sorts the reactions and the counts, after which their batches can be read. Returns the number
   * of reactions without their repeats.
   */
  @SuppressWarnings("try")
  long arrange() throws SQLException {
    try (var sorting = new ProgressBarPrinter("Sorting", 0)) {
      session.execute("arrange");
      long distinct = session.query("count_distinct_reactions", row -> row.getLong(1)).get(0);
      session.commit();
      return distinct;
    }
  }

  /** Returns the next batch, which is empty after the last one. */
  List<ParsedReaction> next(int size) throws SQLException {
    return session.fetch("reactions", size, this::reaction);
  }

  private ParsedReaction reaction(ResultSet row) throws SQLException {
    return new ParsedReaction(
        new SourceLine(files.get(row.getInt(1)), row.getLong(2)),
        requireNonNull(counters.get(row.getInt(3))),
        row.getString(4),
        row.getString(5),
        row.getLong(6));
  }
}

package io.tallygate.ops.transfer;

import static java.util.Objects.requireNonNull;

import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.ops.transfer.ParsedRow.ParsedCount;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of an import's counts file, in a temporary table. */
record StagedCounts(
    StagingSession session, Map<Integer, Counter> counters, @Nullable InputFile file) {
  /**
   * A count that the counts file or a reactions file names.
   *
   * @param given null unless the counts file has a value for it
   * @param listed how many of its reactions are in the reactions files
   */
  record StagedCount(
      CounterKey counterKey, CounterKind kind, @Nullable ParsedCount given, long listed) {}

  /** Returns the number of rows. Rows that give one count different values are all rejected. */
  long fill(ImportReader reader, BadRows badRows) throws SQLException {
    if (file == null) {
      return 0;
    }
    var copy = session.copy("copy_counts");
    reader.counts(
        file, each -> copy.add(each.line().number(), each.counter().id(), each.id(), each.value()));
    long copied = copy.end();
    session.execute("reject_counts");
    String reason = "Line %d gives this count another value.";
    return copied
        - session.forEach(
            "contradictory_counts",
            row -> badRows.reject(given(row), reason.formatted(row.getLong(5))));
  }

  /** Returns the next batch, which is empty after the last one. */
  List<StagedCount> next(int size) throws SQLException {
    return session.fetch("counts", size, this::count);
  }

  private StagedCount count(ResultSet row) throws SQLException {
    Counter counter = requireNonNull(counters.get(row.getInt(2)));
    return new StagedCount(
        CounterKey.of(counter, row.getString(3)),
        counter.kind(),
        row.getObject(1) == null ? null : given(row),
        row.getLong(5));
  }

  private ParsedCount given(ResultSet row) throws SQLException {
    return new ParsedCount(
        new SourceLine(requireNonNull(file), row.getLong(1)),
        requireNonNull(counters.get(row.getInt(2))),
        row.getString(3),
        row.getLong(4));
  }
}

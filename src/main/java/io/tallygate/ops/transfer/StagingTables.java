package io.tallygate.ops.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Target;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.transfer.RowParser.ParsedReaction;
import io.tallygate.platform.postgres.Jdbc;
import io.tallygate.platform.postgres.SqlStatement;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Holds the files' rows in temporary tables, where PostgreSQL sorts, deduplicates and counts them.
 * So memory does not grow with the files, and every row is checked before any is stored.
 *
 * <p>The connection is inside a transaction from the first statement to the last, because a
 * transaction pooler would otherwise hand the session and its tables to another client.
 */
final class StagingTables implements AutoCloseable {
  private static final int COPY_CHARS = 1 << 16;
  private static final String FETCH_REACTIONS = sql("fetch_reactions");
  private static final String FETCH_COUNTS = sql("fetch_counts");

  private final Connection connection;
  private final Importer.Files files;
  private final Map<Integer, Counter> counters;
  private boolean committed;

  /**
   * A count that either kind of file names.
   *
   * @param given null unless the counts file has a value for it
   * @param listed how many of its reactions are in the reactions files
   */
  record StagedCount(
      CounterKey counterKey, CounterKind kind, @Nullable GivenValue given, long listed) {}

  /** A value in the counts file. */
  record GivenValue(SourceLine line, long value) {}

  /** How many rows the files hold. */
  record Size(long reactions, long repeats, long counts) {}

  @FunctionalInterface
  private interface RowMapper<T> {
    T read(ResultSet row) throws SQLException;
  }

  StagingTables(Connection connection, TypeRegistry types, Importer.Files files) {
    this.connection = connection;
    this.files = files;
    this.counters = Maps.uniqueIndex(types.counters().iterator(), Counter::id);
  }

  @SuppressWarnings("try")
  Size fill(RowParser rows) throws SQLException {
    execute("stage");
    execute("lift_timeouts");
    long counts = copyCounts(rows);
    long read = copyReactions(rows);
    try (var sorting = new ProgressBarPrinter("Sorting", 0)) {
      execute("arrange");
      committed = true;
      execute("lift_timeouts");
    }
    long reactions = query(sql("count_staged"), row -> row.getLong(1)).get(0);
    return new Size(reactions, read - reactions, counts);
  }

  private long copyCounts(RowParser rows) throws SQLException {
    Path file = files.counts();
    if (file == null) {
      return 0;
    }
    var copy = new Copy("copy_counts");
    rows.counts(
        file, each -> copy.add(each.line().number(), each.counter().id(), each.id(), each.value()));
    long copied = copy.end();
    var contradictions = query(sql("find_contradiction"), row -> contradiction(file, row));
    if (!contradictions.isEmpty()) {
      throw contradictions.get(0);
    }
    return copied;
  }

  private static TransferException contradiction(Path file, ResultSet row) throws SQLException {
    return new SourceLine(file, row.getLong(1))
        .error("Line " + row.getLong(2) + " gives this count another value.");
  }

  private long copyReactions(RowParser rows) throws SQLException {
    var copy = new Copy("copy_reactions");
    for (Path file : files.reactions()) {
      int index = files.reactions().indexOf(file);
      rows.reactions(file, each -> add(copy, index, each.line().number(), each.tap()));
    }
    return copy.end();
  }

  private static void add(Copy copy, int file, long line, ReactionChange tap) {
    copy.add(file, line, tap.counter(), tap.group(), tap.target().id(), tap.user(), tap.at());
  }

  /** Returns the next batch, which is empty after the last one. */
  List<ParsedReaction> nextReactions() throws SQLException {
    return query(FETCH_REACTIONS, this::reaction);
  }

  private ParsedReaction reaction(ResultSet row) throws SQLException {
    Counter counter = requireNonNull(counters.get(row.getInt(3)));
    Target target = counter.target(row.getString(4));
    String user = row.getString(5);
    return new ParsedReaction(
        new SourceLine(files.reactions().get(row.getInt(1)), row.getLong(2)),
        new ReactionChange(target, counter.id(), counter.groupId(), user, true, row.getLong(6)));
  }

  /** Returns the next batch, which is empty after the last one. */
  List<StagedCount> nextCounts() throws SQLException {
    return query(FETCH_COUNTS, this::count);
  }

  private StagedCount count(ResultSet row) throws SQLException {
    Counter counter = requireNonNull(counters.get(row.getInt(2)));
    GivenValue given = null;
    if (row.getObject(1) != null) {
      var line = new SourceLine(requireNonNull(files.counts()), row.getLong(1));
      given = new GivenValue(line, row.getLong(4));
    }
    CounterKey key = CounterKey.of(counter, row.getString(3));
    return new StagedCount(key, counter.kind(), given, row.getLong(5));
  }

  /** Until the tables are committed, closing the connection is enough to drop them. */
  @Override
  public void close() throws SQLException {
    if (committed) {
      execute("unstage");
    }
  }

  private void execute(String name) throws SQLException {
    Jdbc.execute(connection, sql(name));
  }

  private <T> List<T> query(String sql, RowMapper<T> mapper) throws SQLException {
    try (var statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      var read = new ArrayList<T>();
      while (rows.next()) {
        read.add(mapper.read(rows));
      }
      return read;
    }
  }

  private static String sql(String name) {
    return SqlStatement.text("ops/transfer/" + name);
  }

  /** A COPY in text format. Ids hold no control characters, so only a backslash needs escaping. */
  private final class Copy {
    private final CopyIn in;
    private final StringBuilder buffer = new StringBuilder();

    Copy(String name) throws SQLException {
      this.in = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql(name));
    }

    void add(Object... cells) {
      for (Object cell : cells) {
        buffer.append(cell.toString().replace("\\", "\\\\")).append('\t');
      }
      buffer.setCharAt(buffer.length() - 1, '\n');
      if (buffer.length() > COPY_CHARS) {
        flush();
      }
    }

    long end() throws SQLException {
      flush();
      return in.endCopy();
    }

    private void flush() {
      byte[] bytes = buffer.toString().getBytes(UTF_8);
      buffer.setLength(0);
      try {
        in.writeToCopy(bytes, 0, bytes.length);
      } catch (SQLException e) {
        throw TransferException.of("PostgreSQL did not take the rows", e);
      }
    }
  }
}

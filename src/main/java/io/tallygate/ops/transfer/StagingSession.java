package io.tallygate.ops.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import io.tallygate.platform.postgres.Jdbc;
import io.tallygate.platform.postgres.SqlStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * The connection that holds an import's temporary tables and cursors.
 *
 * <p>It is inside a transaction from the first statement to the last, because a transaction pooler
 * would otherwise hand the session and its tables to another client.
 */
final class StagingSession implements AutoCloseable {
  private static final int COPY_CHARS = 1 << 16;
  private static final int VISITED_AT_ONCE = 250;
  private static final String FETCH = sql("fetch");

  private final Connection connection;
  private boolean committed;

  @FunctionalInterface
  interface RowMapper<T> {
    T read(ResultSet row) throws SQLException;
  }

  @FunctionalInterface
  interface RowConsumer {
    void accept(ResultSet row) throws SQLException;
  }

  StagingSession(Connection connection) throws SQLException {
    this.connection = connection;
    execute("stage");
    execute("configure_transaction");
  }

  /** Releases the locks and the snapshot, and fills the cursors that were declared WITH HOLD. */
  void commit() throws SQLException {
    execute("commit_and_chain");
    committed = true;
    execute("configure_transaction");
  }

  /** Imports store one after another, because each decides on ids and totals from what it finds. */
  @SuppressWarnings("try")
  void awaitOtherImports() throws SQLException {
    try (var waiting = new ProgressBarPrinter("Waiting for other imports", 0)) {
      execute("lock_imports");
    }
    commit();
  }

  void execute(String name) throws SQLException {
    Jdbc.execute(connection, sql(name));
  }

  <T> List<T> query(String name, RowMapper<T> mapper) throws SQLException {
    return rows(sql(name), mapper);
  }

  /** Returns a cursor's next rows, and none after its last. */
  <T> List<T> fetch(String cursor, int count, RowMapper<T> mapper) throws SQLException {
    return rows(FETCH.formatted(count, cursor), mapper);
  }

  /** Visits the rest of a cursor's rows, and returns their number. */
  long forEach(String cursor, RowConsumer consumer) throws SQLException {
    RowMapper<Boolean> visit =
        row -> {
          consumer.accept(row);
          return true;
        };
    long visited = 0;
    for (int got; (got = fetch(cursor, VISITED_AT_ONCE, visit).size()) > 0; ) {
      visited += got;
    }
    return visited;
  }

  private <T> List<T> rows(String sql, RowMapper<T> mapper) throws SQLException {
    try (var statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      var read = new ArrayList<T>();
      while (rows.next()) {
        read.add(mapper.read(rows));
      }
      return read;
    }
  }

  Copy copy(String name) throws SQLException {
    return new Copy(connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql(name)));
  }

  /** Until the tables are committed, closing the connection is enough to drop them. */
  @Override
  public void close() throws SQLException {
    if (committed) {
      execute("unstage");
    }
  }

  private static String sql(String name) {
    return SqlStatement.text("ops/transfer/" + name);
  }

  /** A COPY into a table, in text format. */
  static final class Copy {
    private static final Escaper ESCAPER =
        Escapers.builder()
            .addEscape('\\', "\\\\")
            .addEscape('\t', "\\t")
            .addEscape('\n', "\\n")
            .addEscape('\r', "\\r")
            .build();

    private final CopyIn in;
    private final StringBuilder buffer = new StringBuilder();

    private Copy(CopyIn in) {
      this.in = in;
    }

    void add(@Nullable Object... cells) {
      for (Object cell : cells) {
        buffer.append(cell == null ? "\\N" : ESCAPER.escape(cell.toString())).append('\t');
      }
      buffer.setCharAt(buffer.length() - 1, '\n');
      if (buffer.length() > COPY_CHARS) {
        flush();
      }
    }

    /** Returns the number of rows. */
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

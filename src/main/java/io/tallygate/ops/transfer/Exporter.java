package io.tallygate.ops.transfer;

import io.tallygate.config.PostgresSettings;
import io.tallygate.model.Micros;
import io.tallygate.platform.postgres.Jdbc;
import io.tallygate.platform.postgres.SqlStatement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Exports reactions and counts from one snapshot. The files are renamed once both are complete. */
public final class Exporter {
  private static final Duration SOCKET_TIMEOUT = Duration.ofMinutes(10);
  private static final int FETCH_ROWS = 10_000;
  private static final CSVFormat FORMAT =
      CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();
  private static final Table REACTIONS =
      new Table("reactions", List.of("type", "id", "counter", "user_id", "at"));
  private static final Table COUNTS =
      new Table("counts", List.of("type", "id", "counter", "value"));

  private final PostgresSettings postgres;
  private final Path folder;
  private final boolean raw;

  private record Table(String name, List<String> columns) {}

  /** Unless {@code raw} is set, ids that look like formulas get {@link FormulaEscaping}. */
  public Exporter(PostgresSettings postgres, Path folder, boolean raw) {
    this.postgres = postgres;
    this.folder = folder;
    this.raw = raw;
  }

  /** Returns a report of one line. */
  public String run() {
    try (Connection connection = Jdbc.connect(postgres, SOCKET_TIMEOUT);
        var progress = new ProgressBarPrinter("Exporting", begin(connection))) {
      Files.createDirectories(folder);
      long reactions = write(connection, REACTIONS, progress);
      long counts = write(connection, COUNTS, progress);
      connection.commit();
      for (Table table : List.of(REACTIONS, COUNTS)) {
        Path file = folder.resolve(table.name() + ".csv");
        Files.move(partial(table), file, StandardCopyOption.ATOMIC_MOVE);
      }
      return "Wrote %d reactions and %d counts to %s.".formatted(reactions, counts, folder);
    } catch (IOException | SQLException e) {
      throw TransferException.of("The export stopped", e);
    }
  }

  /** Starts the snapshot, and returns an estimate of the number of rows. */
  private static long begin(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    Jdbc.execute(connection, sql("isolate_export"));
    try (var statement = connection.createStatement();
        ResultSet size = statement.executeQuery(sql("begin_export"))) {
      return size.next() ? size.getLong(1) : 0;
    }
  }

  private static String sql(String name) {
    return SqlStatement.text("ops/transfer/" + name);
  }

  private Path partial(Table table) {
    return folder.resolve(table.name() + ".csv.partial");
  }

  private long write(Connection connection, Table table, ProgressBarPrinter progress)
      throws IOException, SQLException {
    try (var statement = connection.createStatement();
        var out = new CSVPrinter(Files.newBufferedWriter(partial(table)), FORMAT)) {
      out.printRecord(table.columns());
      statement.setFetchSize(FETCH_ROWS);
      long written = 0;
      try (ResultSet rows = statement.executeQuery(sql("export_" + table.name()))) {
        for (; rows.next(); written++) {
          for (String cell : table.equals(REACTIONS) ? reaction(rows) : count(rows)) {
            out.print(cell);
          }
          out.println();
          progress.advance(1);
        }
      }
      return written;
    }
  }

  private List<String> reaction(ResultSet row) throws SQLException {
    String id = row.getString(2);
    String user = row.getString(4);
    String prefix = prefixFor(id).isEmpty() ? prefixFor(user) : FormulaEscaping.PREFIX;
    String at = Micros.toInstant(row.getLong(5)).toString();
    return List.of(prefix + row.getString(1), prefix + id, row.getString(3), prefix + user, at);
  }

  private List<String> count(ResultSet row) throws SQLException {
    String id = row.getString(2);
    String prefix = prefixFor(id);
    return List.of(prefix + row.getString(1), prefix + id, row.getString(3), row.getString(4));
  }

  private String prefixFor(String id) {
    return !raw && FormulaEscaping.isNeededFor(id) ? FormulaEscaping.PREFIX : "";
  }
}

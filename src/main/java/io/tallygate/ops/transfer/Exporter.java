package io.tallygate.ops.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import io.tallygate.config.PostgresSettings;
import io.tallygate.model.Micros;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.Jdbc;
import io.tallygate.platform.postgres.ReplicaConnector;
import io.tallygate.platform.postgres.SqlStatement;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Exports reactions, counts and comments from one snapshot, with an {@link ExportManifest}. The
 * files get their names once all are complete.
 */
public final class Exporter {
  static final CSVFormat FORMAT = CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();

  private static final Duration SOCKET_TIMEOUT = Duration.ofMinutes(10);

  /** This is shorter, because the primary can take over from a replica that is silent. */
  private static final Duration REPLICA_SOCKET_TIMEOUT = Duration.ofMinutes(1);

  private static final Logger log = LoggerFactory.getLogger(Exporter.class);

  private final PostgresSettings postgres;
  private final Path folder;
  private final boolean raw;
  private final Map<String, String> checksums = new LinkedHashMap<>();

  /** Unless {@code raw} is set, cells that look like formulas get {@link FormulaEscaping}. */
  public Exporter(PostgresSettings postgres, Path folder, boolean raw) {
    this.postgres = postgres;
    this.folder = folder;
    this.raw = raw;
  }

  /** Returns a report of one line. */
  public String run() {
    try {
      Optional<String> report = tryReplica();
      return report.isPresent() ? report.get() : exportFrom(Jdbc.connect(postgres, SOCKET_TIMEOUT));
    } catch (IOException | SQLException e) {
      throw TransferException.of("The export stopped", e);
    }
  }

  /** A snapshot cannot move to another server, so after a failure the primary starts over. */
  private Optional<String> tryReplica() throws IOException {
    PostgresSettings replica = postgres.replica();
    if (replica == null) {
      return Optional.empty();
    }
    try {
      String report =
          exportFrom(ReplicaConnector.connect(postgres, replica, REPLICA_SOCKET_TIMEOUT));
      log.info("The export was read from the replica");
      return Optional.of(report);
    } catch (SQLException e) {
      log.warn(
          "The export starts over on the primary, without the replica: {}", OutageLog.describe(e));
      return Optional.empty();
    }
  }

  /** Overwrites any partial files, and closes the connection. */
  private String exportFrom(Connection connection) throws IOException, SQLException {
    try (connection;
        var progress = new ProgressBarPrinter("Exporting", begin(connection))) {
      Files.createDirectories(folder);
      long reactions = write(connection, FileKind.REACTIONS, progress);
      long counts = write(connection, FileKind.COUNTS, progress);
      long comments = write(connection, FileKind.COMMENTS, progress);
      String deployment = ExistingSchema.of(connection).deployment();
      connection.commit();
      new ExportManifest(deployment, checksums).write(partial(ExportManifest.FILE_NAME));
      publish(ExportManifest.FILE_NAME);
      for (FileKind kind : FileKind.values()) {
        publish(kind.fileName());
      }
      return "Wrote %d reactions and %d counts to %s, with %d comments."
          .formatted(reactions, counts, folder, comments);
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

  private Path partial(String name) {
    return folder.resolve(name + ".partial");
  }

  private void publish(String name) throws IOException {
    Files.move(partial(name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  private long write(Connection connection, FileKind kind, ProgressBarPrinter progress)
      throws IOException, SQLException {
    List<Field> fields = kind.fields();
    var bytes =
        new HashingOutputStream(Hashing.sha256(), Files.newOutputStream(partial(kind.fileName())));
    long written = 0;
    try (var out =
            new CSVPrinter(new BufferedWriter(new OutputStreamWriter(bytes, UTF_8)), FORMAT);
        var statement = connection.createStatement()) {
      out.printRecord(fields);
      statement.setFetchSize(kind.batchSize());
      try (ResultSet rows = statement.executeQuery(sql("export_" + kind))) {
        for (; rows.next(); written++) {
          List<String> cells = cells(rows, fields);
          out.printRecord(raw ? cells : FormulaEscaping.escape(fields, cells, List.of()));
          progress.advance(1);
        }
      }
    }
    checksums.put(kind.fileName(), bytes.hash().toString());
    return written;
  }

  private static List<String> cells(ResultSet row, List<Field> fields) throws SQLException {
    var cells = new ArrayList<String>(fields.size());
    for (int column = 1; column <= fields.size(); column++) {
      cells.add(
          fields.get(column - 1) == Field.AT
              ? Micros.toInstant(row.getLong(column)).toString()
              : requireNonNullElse(row.getString(column), ""));
    }
    return cells;
  }
}

package io.tallygate.ops.transfer;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.Settings;
import io.tallygate.ops.transfer.StagingTables.Size;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.Jdbc;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Imports files while gateways keep serving. It checks and stages all rows, stores the reactions,
 * and then sets the starting values. Each batch is safe to repeat, and so is the whole import.
 */
public final class Importer {
  /** This is long because a single statement sorts all the rows. */
  private static final Duration SOCKET_TIMEOUT = Duration.ofHours(2);

  private final Settings settings;
  private final Files files;
  private final ImportWarnings warnings = new ImportWarnings();

  /**
   * The files to read.
   *
   * @param encoding applies to files without a byte-order mark
   * @param zone applies to times without an offset
   */
  public record Files(
      List<Path> reactions, @Nullable Path counts, Charset encoding, @Nullable ZoneId zone) {}

  /** The stores, and the context that they were opened on. */
  public record Destination(Context context, Database database, RedisTopology topology) {}

  public Importer(Settings settings, Files files) {
    this.settings = settings;
    this.files = files;
  }

  /** Checks every row, and stores nothing. Returns the lines of a report. */
  public List<String> check() {
    try (Connection connection = connect();
        var staged = new StagingTables(connection, settings.types(), files)) {
      Size size = staged.fill(new RowParser(settings.types(), files, warnings));
      return report(size, "Every row is good. Nothing was stored.");
    } catch (SQLException e) {
      throw TransferException.of("The check stopped", e);
    }
  }

  /** Returns the lines of a report. The destination is opened only after all rows have passed. */
  public List<String> run(Supplier<Destination> destination, long rowsPerSecond) {
    try (Connection connection = connect();
        var staged = new StagingTables(connection, settings.types(), files)) {
      Size size = staged.fill(new RowParser(settings.types(), files, warnings));
      Destination to = destination.get();
      var feeder = new BatchFeeder(to.context(), rowsPerSecond);
      BatchImporter importer =
          feeder.start(() -> succeededFuture(new BatchImporter(to, warnings))).await();
      feeder.run("Storing reactions", size.reactions(), staged::nextReactions, importer::reactions);
      feeder.run("Storing counts", size.counts(), staged::nextCounts, importer::counts);
      return report(size, importer.summary());
    } catch (SQLException e) {
      throw TransferException.of("The import stopped, and is safe to repeat", e);
    }
  }

  private Connection connect() throws SQLException {
    return Jdbc.connect(settings.requirePostgres(), SOCKET_TIMEOUT);
  }

  private List<String> report(Size size, String result) {
    String read =
        "Read %d reactions, %d repeats of them, and %d counts."
            .formatted(size.reactions(), size.repeats(), size.counts());
    return Stream.concat(Stream.of(read, result), warnings.lines().stream()).toList();
  }
}

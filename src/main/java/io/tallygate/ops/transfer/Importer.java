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
 * Loads files beside live traffic: it checks and stages all their rows, stores the reactions, and
 * then sets the starting values. Each batch is safe to repeat, and so is the whole.
 */
public final class Importer {
  /** Sorting a large file is one statement. */
  private static final Duration SILENCE_LIMIT = Duration.ofHours(2);

  private final Settings settings;
  private final Files files;
  private final ImportWarnings warnings = new ImportWarnings();

  /**
   * What to read, and how.
   *
   * @param encoding of files with no byte-order mark
   * @param zone of times with no offset
   */
  public record Files(
      List<Path> reactions, @Nullable Path counts, Charset encoding, @Nullable ZoneId zone) {}

  /** The stores, and the context that they were opened on. */
  public record Destination(Context context, Database database, RedisTopology topology) {}

  public Importer(Settings settings, Files files) {
    this.settings = settings;
    this.files = files;
  }

  /** Checks every row, and stores nothing. Returns a report, by lines. */
  public List<String> check() {
    try (Connection connection = connect();
        var staging = new StagingTables(connection, settings.types(), files)) {
      Size size = staging.fill(rows());
      return report(size, "Every row is good. Nothing was stored.");
    } catch (SQLException e) {
      throw TransferException.of("The check stopped", e);
    }
  }

  /** Returns a report, by lines. The destination is opened once the files are found good. */
  public List<String> run(Supplier<Destination> destination, long rowsPerSecond) {
    try (Connection connection = connect();
        var staging = new StagingTables(connection, settings.types(), files)) {
      Size size = staging.fill(rows());
      Destination to = destination.get();
      var feeder = new BatchFeeder(to.context(), rowsPerSecond);
      BatchImporter loader =
          feeder.start(() -> succeededFuture(new BatchImporter(to, warnings))).await();
      feeder.run("Storing reactions", size.reactions(), staging::nextReactions, loader::reactions);
      feeder.run("Storing counts", size.counts(), staging::nextCounts, loader::counts);
      return report(size, loader.summary());
    } catch (SQLException e) {
      throw TransferException.of("The import stopped, and is safe to repeat", e);
    }
  }

  private Connection connect() throws SQLException {
    return Jdbc.connect(settings.requirePostgres(), SILENCE_LIMIT);
  }

  private RowParser rows() {
    return new RowParser(settings.types(), files, warnings);
  }

  private List<String> report(Size size, String result) {
    String read =
        "Read %d reactions, %d repeats of them, and %d counts."
            .formatted(size.reactions(), size.repeats(), size.counts());
    return Stream.concat(Stream.of(read, result), warnings.sentences().stream()).toList();
  }
}

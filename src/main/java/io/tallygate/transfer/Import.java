package io.tallygate.transfer;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.postgres.Jdbc;
import io.tallygate.redis.Topology;
import io.tallygate.settings.Settings;
import io.tallygate.store.Ledger;
import io.tallygate.transfer.Staging.Size;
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
public final class Import {
  /** Sorting a large file is one statement. */
  private static final Duration SILENCE_LIMIT = Duration.ofHours(2);

  private final Settings settings;
  private final Files files;
  private final Notes notes = new Notes();

  /**
   * What to read, and how.
   *
   * @param encoding of files with no byte-order mark
   * @param zone of times with no offset
   */
  public record Files(
      List<Path> reactions, @Nullable Path counts, Charset encoding, @Nullable ZoneId zone) {}

  /** The stores, and the context that they were opened on. */
  public record Destination(Context context, Ledger ledger, @Nullable Topology topology) {}

  public Import(Settings settings, Files files) {
    this.settings = settings;
    this.files = files;
  }

  /** Checks every row, and stores nothing. Returns a report, by lines. */
  public List<String> check() {
    try (Connection connection = connect();
        var staging = new Staging(connection, settings.model(), files)) {
      Size size = staging.fill(rows());
      return report(size, "Every row is good. Nothing was stored.");
    } catch (SQLException e) {
      throw TransferException.of("The check stopped", e);
    }
  }

  /** Returns a report, by lines. The destination is opened once the files are found good. */
  public List<String> run(Supplier<Destination> destination, long rowsPerSecond) {
    try (Connection connection = connect();
        var staging = new Staging(connection, settings.model(), files)) {
      Size size = staging.fill(rows());
      Destination to = destination.get();
      var pump = new Pump(to.context(), rowsPerSecond);
      Loader loader = pump.start(() -> succeededFuture(new Loader(to, notes))).await();
      pump.run("Storing reactions", size.reactions(), staging::nextReactions, loader::reactions);
      pump.run("Storing counts", size.counts(), staging::nextCounts, loader::counts);
      return report(size, loader.summary());
    } catch (SQLException e) {
      throw TransferException.of("The import stopped, and is safe to repeat", e);
    }
  }

  private Connection connect() throws SQLException {
    return Jdbc.connect(settings.requirePostgres(), SILENCE_LIMIT);
  }

  private Rows rows() {
    return new Rows(settings.model(), files, notes);
  }

  private List<String> report(Size size, String result) {
    String read =
        "Read %d reactions, %d repeats of them, and %d counts."
            .formatted(size.reactions(), size.repeats(), size.counts());
    return Stream.concat(Stream.of(read, result), notes.sentences().stream()).toList();
  }
}

package io.tallygate.ops.transfer;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Maps;
import io.tallygate.config.Settings;
import io.tallygate.model.Counter;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.Jdbc;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Imports files while gateways keep serving. All rows are first checked and put into temporary
 * tables, where PostgreSQL sorts them, so memory does not grow with the files. The comments, the
 * reactions and the counts are then stored in that order. Each batch is safe to repeat, and so is
 * the whole import.
 */
public final class Importer {
  /** This is long because a single statement sorts all the rows. */
  private static final Duration SOCKET_TIMEOUT = Duration.ofHours(2);

  private final Settings settings;
  private final ImportOptions options;
  private final ImportWarnings warnings = new ImportWarnings();
  private final ImportPreview preview = new ImportPreview();

  /** The stores, and the context that they were opened on. */
  public record Destination(Context context, Database database, RedisTopology topology) {}

  /** The files' rows, and how many there are of each kind. */
  private record Staged(
      StagedReactions reactions,
      long reactionRows,
      StagedCounts counts,
      long countRows,
      StagedComments comments,
      long commentRows) {
    String describe(long distinctReactions) {
      return "Read %d reactions, %d repeats of them, and %d counts."
              .formatted(distinctReactions, reactionRows - distinctReactions, countRows)
          + (comments.file() == null ? "" : " Read " + commentRows + " comments.");
    }
  }

  @FunctionalInterface
  private interface Work {
    List<String> run(StagingSession session, Staged staged, BadRows badRows) throws SQLException;
  }

  public Importer(Settings settings, ImportOptions options) {
    this.settings = settings;
    this.options = options;
  }

  /** Checks every row, and stores nothing. Returns the lines of a report. */
  public List<String> check() {
    return withStagedRows(
        "The check stopped",
        (session, staged, badRows) -> {
          var lines = new ArrayList<>(List.of(staged.describe(staged.reactions().arrange())));
          lines.addAll(preview.lines());
          lines.add(
              (badRows.lines().isEmpty() ? "Every row is good. " : "") + "Nothing was stored.");
          return lines;
        });
  }

  /** Returns the lines of a report. The destination is opened only after all rows have passed. */
  public List<String> run(Supplier<Destination> destination) {
    return withStagedRows(
        "The import stopped, and is safe to repeat",
        (session, staged, badRows) -> {
          session.awaitOtherImports();
          return store(staged, destination.get(), badRows);
        });
  }

  private List<String> withStagedRows(String ifStopped, Work work) {
    try (var badRows = new BadRows(options);
        Connection connection = Jdbc.connect(settings.requirePostgres(), SOCKET_TIMEOUT)) {
      var schema = ExistingSchema.of(connection);
      try (var session = new StagingSession(connection)) {
        var lines = new ArrayList<>(work.run(session, stage(session, schema, badRows), badRows));
        lines.addAll(badRows.lines());
        lines.addAll(warnings.lines());
        return lines;
      }
    } catch (SQLException e) {
      throw TransferException.of(ifStopped, e);
    }
  }

  private Staged stage(StagingSession session, ExistingSchema schema, BadRows badRows)
      throws SQLException {
    String deployment = schema.deployment();
    Map<Integer, Counter> byId =
        Maps.uniqueIndex(settings.types().counters().iterator(), Counter::id);
    List<InputFile> reactionFiles =
        options.reactions.stream().map(file -> ExportManifest.identify(file, deployment)).toList();
    var reactions = new StagedReactions(session, byId, reactionFiles);
    var counts = new StagedCounts(session, byId, identify(options.counts, deployment));
    var comments = new StagedComments(session, byId, identify(options.comments, deployment));

    var reader = new ImportReader(settings.types(), options, warnings, preview, badRows);
    long countRows = counts.fill(reader, badRows);
    long commentRows = comments.fill(reader, badRows, schema.mayHaveImportedComments());
    long reactionRows = reactions.fill(reader);
    session.commit();
    return new Staged(reactions, reactionRows, counts, countRows, comments, commentRows);
  }

  private static @Nullable InputFile identify(@Nullable Path file, String deployment) {
    return file == null ? null : ExportManifest.identify(file, deployment);
  }

  private List<String> store(Staged staged, Destination to, BadRows badRows) throws SQLException {
    var feeder = new BatchFeeder(to.context(), options.rate);
    BatchImporter batches =
        feeder.start(() -> succeededFuture(new BatchImporter(to, warnings, badRows))).await();
    var results = new ArrayList<String>();
    if (staged.commentRows() > 0) {
      staged.comments().assignIds();
      feeder.run(
          FileKind.COMMENTS, staged.commentRows(), staged.comments()::next, batches::comments);
      results.add(batches.describeComments(staged.commentRows()));
    }
    staged.comments().moveLikes();
    long reactions = staged.reactions().arrange();
    feeder.run(FileKind.REACTIONS, reactions, staged.reactions()::next, batches::reactions);
    feeder.run(FileKind.COUNTS, staged.countRows(), staged.counts()::next, batches::counts);
    results.addAll(0, List.of(staged.describe(reactions), batches.describeReactions()));
    return results;
  }
}

package io.tallygate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.app.Stores;
import io.tallygate.config.Settings;
import io.tallygate.ops.transfer.Exporter;
import io.tallygate.ops.transfer.ImportOptions;
import io.tallygate.ops.transfer.Importer;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Imports and exports in this JVM, with the counters of {@link AllKindsFixture}. */
public final class ImportExportFixture {
  public static final String REACTIONS = "type,id,counter,user_id,at\n";
  public static final String COUNTS = "type,id,counter,value\n";
  public static final String COMMENTS = "type,id,comment_id,parent_id,user_id,at,text\n";

  private final Settings settings;
  private final Importer.Destination destination;

  /**
   * The importer gets no Redis, so a gateway's cache learns of its writes only through
   * invalidations.
   */
  public ImportExportFixture(Sql sql) {
    this.settings =
        Settings.load(
            Map.of(
                "TALLYGATE_POSTGRES_URL",
                sql.url(),
                "TALLYGATE_CONFIG",
                file(AllKindsFixture.CONFIG).toString()));
    Vertx vertx = Vertx.vertx();
    Cleanup.<AutoCloseable>atExit(vertx::close);
    Context context = vertx.getOrCreateContext();
    Promise<Stores> stores = Promise.promise();
    context.runOnContext(ignored -> Stores.require(vertx, settings).onComplete(stores));
    Stores opened = stores.future().await();
    this.destination = new Importer.Destination(context, opened.database(), opened.topology());
  }

  public static Path file(String text) {
    return file(text.getBytes(UTF_8));
  }

  public static Path file(byte[] bytes) {
    try {
      return Files.write(Cleanup.temporaryFolder().resolve("file.csv"), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes the rows of each file without their header, and returns the report. */
  public String load(@Nullable String reactions, @Nullable String counts) {
    var arguments = new ArrayList<String>();
    if (reactions != null) {
      arguments.add("--reactions=" + file(REACTIONS + reactions));
    }
    if (counts != null) {
      arguments.add("--counts=" + file(COUNTS + counts));
    }
    return run(arguments.toArray(String[]::new));
  }

  /** Takes the command's options, and returns the report. */
  public String run(String... arguments) {
    return String.join("\n", new Importer(settings, options(arguments)).run(() -> destination));
  }

  /** Imports the files that {@link #export} wrote. */
  public String restore(Path folder) {
    return run(
        "--reactions=" + folder.resolve("reactions.csv"),
        "--counts=" + folder.resolve("counts.csv"),
        "--comments=" + folder.resolve("comments.csv"));
  }

  public String dryRun(String... arguments) {
    return String.join("\n", new Importer(settings, options(arguments)).check());
  }

  public static ImportOptions options(String... arguments) {
    ImportOptions options = CommandLine.populateCommand(new ImportOptions(), arguments);
    options.validate();
    return options;
  }

  public Path export(boolean raw) {
    Path folder = Cleanup.temporaryFolder().resolve("export");
    new Exporter(settings.requirePostgres(), folder, raw).run();
    return folder;
  }
}

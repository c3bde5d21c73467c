package io.tallygate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.app.Stores;
import io.tallygate.config.Settings;
import io.tallygate.ops.transfer.Exporter;
import io.tallygate.ops.transfer.Importer;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Imports and exports in this JVM, with the counters of {@link AllKindsFixture}. */
public final class ImportExportFixture {
  public static final String REACTIONS = "type,id,counter,user_id,at\n";
  public static final String COUNTS = "type,id,counter,value\n";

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
    return load(
        new Importer.Files(
            reactions == null ? List.of() : List.of(file(REACTIONS + reactions)),
            counts == null ? null : file(COUNTS + counts),
            UTF_8,
            null));
  }

  public String load(Importer.Files files) {
    return String.join("\n", new Importer(settings, files).run(() -> destination, Long.MAX_VALUE));
  }

  public Path export(boolean raw) {
    Path folder = Cleanup.temporaryFolder().resolve("export");
    new Exporter(settings.requirePostgres(), folder, raw).run();
    return folder;
  }
}

package io.tallygate.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tallygate.app.Stores;
import io.tallygate.config.Settings;
import io.tallygate.ops.transfer.Importer;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs an {@link Importer}. Gateways may keep running meanwhile. */
@Command(name = "import", description = "Loads reactions and counts from CSV files, and exits.")
final class ImportCommand implements Callable<Integer> {
  @Option(
      names = "--reactions",
      paramLabel = "FILE",
      description = "Columns: type, id, counter, user_id, and maybe at. Repeat it for more files.")
  private List<Path> reactions = new ArrayList<>();

  @Option(
      names = "--counts",
      paramLabel = "FILE",
      description = "Columns: type, id, counter, value.")
  private @Nullable Path counts;

  @Option(names = "--dry-run", description = "Checks every row, and stores nothing.")
  private boolean dryRun;

  @Option(names = "--encoding", description = "Of files with no byte-order mark. Default: UTF-8.")
  private Charset encoding = UTF_8;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "Of times with no offset, such as Europe/Paris. Default: UTC.")
  private @Nullable ZoneId zone;

  @Option(
      names = "--rate",
      paramLabel = "ROWS",
      description = "The most rows to store in a second.")
  private long rate = Long.MAX_VALUE;

  @Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() {
    require(!reactions.isEmpty() || counts != null, "Give --reactions, --counts or both.");
    require(rate > 0, "--rate must be at least 1.");
    Settings settings = Settings.load(System.getenv());
    Supplier<Importer.Destination> connect =
        () -> new VertxRunner(settings).await(context -> open(context, settings));
    var job = new Importer(settings, new Importer.Files(reactions, counts, encoding, zone));
    (dryRun ? job.check() : job.run(connect, rate)).forEach(System.out::println);
    return 0;
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(requireNonNull(spec).commandLine(), otherwise);
    }
  }

  private static Future<Importer.Destination> open(Context context, Settings settings) {
    return Stores.open(context.owner(), () -> settings)
        .map(stores -> new Importer.Destination(context, stores.database(), stores.topology()));
  }
}

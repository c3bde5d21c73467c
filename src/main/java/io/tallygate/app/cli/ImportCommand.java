package io.tallygate.app.cli;

import static java.util.Objects.requireNonNull;

import io.tallygate.app.Stores;
import io.tallygate.config.Settings;
import io.tallygate.ops.transfer.ImportOptions;
import io.tallygate.ops.transfer.Importer;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs an {@link Importer}. Gateways may keep running meanwhile. */
@Command(
    name = "import",
    description = {
      "Loads reactions, counts and comments from CSV files, and exits.",
      "A file may be compressed with gzip, and - is the standard input."
    },
    sortOptions = false)
final class ImportCommand implements Callable<Integer> {
  @Mixin private ImportOptions options = new ImportOptions();

  @Option(names = "--dry-run", description = "Shows how the rows are read, and stores nothing.")
  private boolean dryRun;

  @Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() {
    try {
      options.validate();
    } catch (IllegalArgumentException wrong) {
      throw new ParameterException(requireNonNull(spec).commandLine(), wrong.getMessage(), wrong);
    }
    Settings settings = Settings.load(System.getenv());
    Supplier<Importer.Destination> connect =
        () -> new VertxRunner(settings).await(context -> open(context, settings));
    var job = new Importer(settings, options);
    (dryRun ? job.check() : job.run(connect)).forEach(System.out::println);
    return 0;
  }

  private static Future<Importer.Destination> open(Context context, Settings settings) {
    return Stores.open(context.owner(), () -> settings)
        .map(stores -> new Importer.Destination(context, stores.database(), stores.topology()));
  }
}

package io.tallygate.app.cli;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.app.PartitionCountReset;
import io.tallygate.config.Settings;
import io.tallygate.config.SettingsException;
import io.tallygate.counters.store.CounterCatalog;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.Distribution;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Migrates the schema and declares the counters, as a gateway does at its start. */
@Command(name = "migrate", description = "Brings the schema up to date, and exits.")
final class MigrateCommand implements Callable<Integer> {
  private static final int MAX_SHARDS = 1024;

  @Option(
      names = "--repartition",
      description =
          "Forgets the number of partitions, so that the next gateway can choose another.")
  private boolean repartition;

  @Option(names = "--distribute", description = "Spreads the tables over the workers of Citus.")
  private boolean distribute;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "With --distribute, the number of shards (default: ${DEFAULT-VALUE}).")
  private int shards = 12;

  @Override
  public Integer call() {
    if (shards < 1 || shards > MAX_SHARDS) {
      throw new SettingsException("--shards is " + shards + ": expected 1 to " + MAX_SHARDS);
    }
    Settings settings = Settings.load(System.getenv());
    settings.requirePostgres();
    new VertxRunner(settings).await(context -> migrate(context.owner(), settings));
    System.out.println("The schema is up to date.");
    if (distribute) {
      boolean moved = Distribution.apply(settings.requirePostgres(), shards);
      System.out.println(
          moved ? "The tables are now distributed." : "The tables are distributed already.");
    }
    return 0;
  }

  private Future<Void> migrate(Vertx vertx, Settings settings) {
    var database =
        new Database(
            vertx,
            settings::requirePostgres,
            pool -> CounterCatalog.declare(pool, settings.types()));
    var forget = new PartitionCountReset(vertx, database, settings.redis());
    return database
        .require()
        .compose(done -> repartition ? forget.run().mapEmpty() : succeededFuture());
  }
}

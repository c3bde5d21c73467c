package io.tallygate.app.cli;

import io.tallygate.app.Stores;
import io.tallygate.config.Settings;
import io.tallygate.config.SettingsException;
import io.tallygate.counters.drain.ManualRepartitioner;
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
          "Stores the backlog, empties the cache, and changes to the number in redis.partitions.")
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
    var runner = new VertxRunner(settings);
    runner.await(context -> migrate(context.owner(), settings));
    System.out.println("The schema is up to date.");
    if (distribute) {
      boolean moved = Distribution.apply(settings.requirePostgres(), shards);
      System.out.println(
          moved ? "The tables are now distributed." : "The tables are distributed already.");
    }
    if (repartition) {
      int count = runner.await(context -> repartition(context.owner(), settings));
      System.out.println("The number of partitions is " + count + ".");
    }
    return 0;
  }

  private static Future<Void> migrate(Vertx vertx, Settings settings) {
    var database =
        new Database(
            vertx,
            settings::requirePostgres,
            pool -> CounterCatalog.declare(pool, settings.types()));
    return database.require();
  }

  private static Future<Integer> repartition(Vertx vertx, Settings settings) {
    return Stores.require(vertx, settings)
        .map(
            stores ->
                new ManualRepartitioner(
                    vertx, stores.database(), stores.topology(), stores.changes()))
        .compose(repartitioner -> repartitioner.run(settings.partitions()));
  }
}

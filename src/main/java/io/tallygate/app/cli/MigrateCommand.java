package io.tallygate.app.cli;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.app.Repartition;
import io.tallygate.config.PostgresSettings;
import io.tallygate.config.Settings;
import io.tallygate.counters.store.CounterCatalog;
import io.tallygate.platform.postgres.Database;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Does what a gateway does to PostgreSQL at its start, and no more. */
@Command(name = "migrate", description = "Brings the schema up to date, and exits.")
final class MigrateCommand implements Callable<Integer> {

  @Option(
      names = "--repartition",
      description =
          "Forgets the number of partitions, so that the next gateway can choose another.")
  private boolean repartition;

  @Override
  public Integer call() {
    Settings settings = Settings.load(System.getenv());
    PostgresSettings postgres = settings.requirePostgres();
    return new VertxRunner(settings)
        .await(
            context -> {
              var database =
                  new Database(
                      context.owner(),
                      () -> postgres,
                      pool -> CounterCatalog.declare(pool, settings.types()));
              var forget = new Repartition(context.owner(), database, settings.redis());
              return database
                  .require()
                  .compose(migrated -> repartition ? forget.run() : succeededFuture())
                  .map(done -> report());
            });
  }

  private static int report() {
    System.out.println("The schema is up to date.");
    return 0;
  }
}

package io.tallygate.cli;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.gateway.Repartition;
import io.tallygate.postgres.Database;
import io.tallygate.settings.PostgresSettings;
import io.tallygate.settings.Settings;
import io.tallygate.store.Catalog;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Does what a gateway does to PostgreSQL at its start, and no more. */
@Command(name = "migrate", description = "Brings the schema up to date, and exits.")
final class Migrate implements Callable<Integer> {

  @Option(
      names = "--repartition",
      description =
          "Forgets the number of partitions, so that the next gateway can choose another.")
  private boolean repartition;

  @Override
  public Integer call() {
    Settings settings = Settings.load(System.getenv());
    PostgresSettings postgres = settings.requirePostgres();
    return new Loop(settings)
        .await(
            context -> {
              var database =
                  new Database(
                      context.owner(),
                      () -> postgres,
                      pool -> Catalog.declare(pool, settings.model()));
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

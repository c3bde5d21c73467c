package io.tallygate.cli;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.postgres.Database;
import io.tallygate.settings.PostgresSettings;
import io.tallygate.settings.Settings;
import io.tallygate.store.Catalog;
import io.vertx.core.Future;
import io.vertx.sqlclient.Pool;
import java.util.concurrent.Callable;
import java.util.function.Function;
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
    Function<Pool, Future<?>> check =
        pool ->
            Catalog.declare(pool, settings.model())
                .compose(
                    declared -> repartition ? Catalog.forgetPartitions(pool) : succeededFuture());
    return new Loop(settings)
        .await(
            context ->
                new Database(context.owner(), () -> postgres, check)
                    .require()
                    .map(done -> report()));
  }

  private static int report() {
    System.out.println("The schema is up to date.");
    return 0;
  }
}

package io.tallygate.gateway;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.postgres.Database;
import io.tallygate.postgres.Misconfigured;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.tallygate.settings.Settings;
import io.tallygate.store.Catalog;
import io.tallygate.store.Ledger;
import io.tallygate.store.PartitionStatus;
import io.tallygate.support.Unavailable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Both stores, opened as far as they can be. Either may be away, and is then waited for.
 *
 * @param topology null if no Redis is configured
 */
public record Stores(Ledger ledger, @Nullable Topology topology) {

  /**
   * Fails only if PostgreSQL answers, and disagrees with the settings.
   *
   * @param current the settings with their secrets as they are now, which change at a rotation
   */
  public static Future<Stores> open(Vertx vertx, Supplier<Settings> current) {
    Settings settings = current.get();
    RedisSettings redis = settings.redis();
    PartitionCount partitions = redis == null ? null : new PartitionCount(redis);
    var database =
        new Database(
            vertx,
            () -> current.get().requirePostgres(),
            pool ->
                Catalog.declare(pool, settings.model())
                    .compose(
                        declared ->
                            partitions == null ? succeededFuture() : partitions.agree(pool)));
    Ledger ledger = Ledger.on(database, Kinds.journal(settings.model()));
    return database
        .start()
        .recover(cause -> cause instanceof Misconfigured ? failedFuture(cause) : succeededFuture())
        .compose(
            tried -> {
              if (redis == null || partitions == null) {
                return succeededFuture(new Stores(ledger, null));
              }
              var topology =
                  new Topology(
                      vertx, () -> requireNonNull(current.get().redis()), partitions.fix());
              return topology
                  .start()
                  .compose(started -> nameOwner(database, topology))
                  .map(new Stores(ledger, topology));
            });
  }

  /** Lets a command use the partitions that this database's gateways own. It claims none. */
  private static Future<?> nameOwner(Database database, Topology topology) {
    return database
        .run(PartitionStatus::readAll)
        .onSuccess(
            all ->
                all.stream()
                    .findFirst()
                    .ifPresent(first -> topology.setOwner(first.database().name())))
        .otherwiseEmpty();
  }

  /** As {@link #open}, for a command that has no reason to wait for PostgreSQL. */
  public static Future<Stores> require(Vertx vertx, Settings settings) {
    return open(vertx, () -> settings)
        .compose(
            stores ->
                stores.ledger().database().isUp()
                    ? succeededFuture(stores)
                    : failedFuture(new Unavailable("PostgreSQL cannot be reached")));
  }
}

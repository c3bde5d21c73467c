package io.tallygate.app;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.config.RedisSettings;
import io.tallygate.config.Settings;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.CounterCatalog;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.PartitionStatus;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Supplier;

/**
 * PostgreSQL and Redis, opened as far as they can be. One that is unavailable is retried in the
 * background.
 */
public record Stores(
    Database database, ChangeListeners listeners, ChangeStore changes, RedisTopology topology) {
  DeadLetterStore deadLetters() {
    return new DeadLetterStore(database, changes);
  }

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
                CounterCatalog.declare(pool, settings.types())
                    .compose(
                        declared ->
                            partitions == null ? succeededFuture() : partitions.agree(pool)));
    ChangeListeners listeners = Features.changeListeners(settings.types());
    return database
        .start()
        .recover(
            cause ->
                cause instanceof MisconfiguredException ? failedFuture(cause) : succeededFuture())
        .compose(
            tried -> {
              if (redis == null || partitions == null) {
                return succeededFuture(RedisTopology.none(vertx));
              }
              var topology =
                  new RedisTopology(
                      vertx, () -> requireNonNull(current.get().redis()), partitions.fix());
              return topology
                  .start()
                  .compose(started -> nameOwner(database, topology))
                  .map(topology);
            })
        .map(
            topology ->
                new Stores(database, listeners, new ChangeStore(database, listeners), topology));
  }

  /** Lets a command use the partitions that this database's gateways own. It claims none. */
  private static Future<?> nameOwner(Database database, RedisTopology topology) {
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
                stores.database().isUp()
                    ? succeededFuture(stores)
                    : failedFuture(new UnavailableException("PostgreSQL cannot be reached")));
  }
}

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
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.model.Fingerprints;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.targets.MetadataStore;
import io.tallygate.ops.targets.TargetEmptier;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import java.util.function.Function;
import java.util.function.Supplier;

/** PostgreSQL and Redis. A store that is down at the start is retried in the background. */
public record Stores(
    Database database, ChangeListeners listeners, ChangeStore changes, RedisTopology topology) {
  Fingerprints fingerprints() {
    return new Fingerprints(database::deployment);
  }

  /** Each context needs its own. */
  TargetEmptier emptierOn(Context context, TypeRegistry types) {
    var metadata = new MetadataStore(context, database, topology, fingerprints(), types);
    return new TargetEmptier(context.owner(), database, topology, metadata);
  }

  DeadLetterStore deadLetters() {
    return new DeadLetterStore(database, changes);
  }

  /**
   * Fails only if PostgreSQL answers and disagrees with the settings.
   *
   * @param current returns the latest settings, whose secrets change at a rotation
   */
  public static Future<Stores> open(Vertx vertx, Supplier<Settings> current) {
    Settings settings = current.get();
    RedisSettings redis = settings.redis();
    PartitionCountResolver partitions = redis == null ? null : new PartitionCountResolver(redis);
    Function<Pool, Future<?>> checkSchema =
        pool ->
            CounterCatalog.declare(pool, settings.types())
                .compose(done -> partitions == null ? succeededFuture() : partitions.agree(pool));
    var database = new Database(vertx, () -> current.get().requirePostgres(), checkSchema);
    ChangeListeners listeners = Features.changeListeners(settings);
    var changes = new ChangeStore(database, listeners);
    return database
        .start()
        .recover(
            cause ->
                cause instanceof MisconfiguredException ? failedFuture(cause) : succeededFuture())
        .map(tried -> partitions == null ? 0 : partitions.freeze())
        .map(count -> new RedisTopology(vertx, () -> requireNonNull(current.get().redis()), count))
        .map(topology -> new Stores(database, listeners, changes, topology))
        .compose(stores -> redis == null ? succeededFuture(stores) : stores.startRedis());
  }

  /** Naming the owner lets a command use its gateways' partitions, without claiming any. */
  private Future<Stores> startRedis() {
    return topology
        .start()
        .compose(started -> database.run(StoredPartitionState::readAll))
        .map(all -> all.stream().findFirst())
        .onSuccess(first -> first.ifPresent(status -> topology.setOwner(status.database().name())))
        .transform(ended -> succeededFuture(this));
  }

  /** Like {@link #open}, but fails if PostgreSQL is down, because a command should not wait. */
  public static Future<Stores> require(Vertx vertx, Settings settings) {
    return open(vertx, () -> settings)
        .compose(
            stores ->
                stores.database().isUp()
                    ? succeededFuture(stores)
                    : failedFuture(new UnavailableException("PostgreSQL cannot be reached")));
  }
}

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
    int initial = redis == null ? 0 : redis.initialPartitions();
    Function<Pool, Future<?>> checkSchema =
        pool ->
            CounterCatalog.declare(pool, settings.types())
                .compose(
                    done ->
                        redis == null
                            ? succeededFuture()
                            : CounterCatalog.declarePartitions(pool, initial));
    var database = new Database(vertx, () -> current.get().requirePostgres(), checkSchema);
    ChangeListeners listeners = Features.changeListeners(settings);
    var changes = new ChangeStore(database, listeners);
    return database
        .start()
        .recover(
            cause ->
                cause instanceof MisconfiguredException ? failedFuture(cause) : succeededFuture())
        .map(
            tried -> new RedisTopology(vertx, () -> requireNonNull(current.get().redis()), initial))
        .map(topology -> new Stores(database, listeners, changes, topology))
        .compose(stores -> redis == null ? succeededFuture(stores) : stores.startRedis());
  }

  private Future<Stores> startRedis() {
    return readPartitions()
        .compose(read -> topology.start())
        .transform(ended -> succeededFuture(this));
  }

  /** Lets a command use its gateways' present partitions, without claiming any. It never fails. */
  public Future<?> readPartitions() {
    return !topology.isConfigured()
        ? succeededFuture()
        : database
            .run(StoredPartitionState::readAll)
            .onSuccess(all -> StoredPartitionState.applyTo(topology, all))
            .otherwiseEmpty();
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

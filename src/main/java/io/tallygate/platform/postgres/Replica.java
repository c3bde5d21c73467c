package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.metrics.Meters;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The gateway's access to the standby in {@code postgres.replicaUrl}, shared by all threads.
 *
 * <p>A read first asks the primary for its position, and runs only once the standby has reached
 * that. So it sees every commit that it would have seen on the primary, from any gateway. If it
 * fails or takes too long, the primary answers it.
 *
 * <p>Nothing that fills the cache or decides a write may read from here.
 */
public final class Replica {
  private static final Logger log = LoggerFactory.getLogger(Replica.class);

  /** How long a short read may take, including its waits for a connection and for the replay. */
  static final Duration READ_TIMEOUT = Duration.ofSeconds(1);

  private final Database database;
  private final boolean configured;
  private final ReplicaMonitor monitor;
  private final BackgroundLoop monitoring;

  /** The settings are the primary's latest, which include those of its replica, if it has one. */
  public Replica(Context context, Database database, Supplier<PostgresSettings> settings) {
    this.database = database;
    this.configured = settings.get().replica() != null;
    this.monitor = new ReplicaMonitor(context.owner(), database);
    this.monitoring =
        new BackgroundLoop(context, () -> monitor.step(requireNonNull(settings.get().replica())));
  }

  /** Connects in the background, so that a replica that is away delays nothing. */
  public void start() {
    if (configured) {
      monitoring.wake();
    }
  }

  public boolean isConfigured() {
    return configured;
  }

  public boolean isInUse() {
    return monitor.inUse() != null;
  }

  /** Why a replica that is configured is not in use. */
  public Optional<String> downCause() {
    return configured ? monitor.downCause() : Optional.empty();
  }

  /** Runs a short read on the replica if it can, and otherwise on the primary. */
  public <T> Future<T> read(Function<SqlClient, Future<T>> query) {
    return isInUse()
        ? orElse(Timeouts.within(READ_TIMEOUT, pipeline(query)), () -> database.run(query))
        : database.run(query);
  }

  /**
   * Moves a long read out of a transaction on the primary. It runs in a transaction on the replica,
   * and back in the first one if that fails or is not done within the timeout.
   */
  public <T> Future<T> offload(
      SqlClient primary, Duration timeout, Function<SqlClient, Future<T>> query) {
    Future<T> attempt =
        PrimaryPosition.read(primary)
            .compose(position -> withPool(pool -> pool.transaction(position, query)));
    return orElse(Timeouts.within(timeout, attempt), () -> query.apply(primary));
  }

  /** Runs reads on one connection to the replica. The caller limits the wait. */
  <T> Future<T> pipeline(Function<SqlClient, Future<T>> work) {
    return database
        .run(PrimaryPosition::read)
        .compose(position -> withPool(pool -> pool.pipeline(position, work)));
  }

  /** Counts an attempt on the replica, and turns to the primary if it fails. */
  static <T> Future<T> orElse(Future<T> attempt, Supplier<Future<T>> onPrimary) {
    return attempt
        .onSuccess(answered -> Meters.REPLICA_ANSWERS.increment())
        .recover(
            cause -> {
              Meters.REPLICA_FALLBACKS.increment();
              log.debug("The primary takes over a read: {}", OutageLog.describe(cause));
              return onPrimary.get();
            });
  }

  /** A pool that was just closed throws. {@code compose} turns that into a failed future. */
  private <T> Future<T> withPool(Function<ReplicaPool, Future<T>> work) {
    ReplicaPool current = monitor.inUse();
    return current == null
        ? failedFuture(new UnavailableException("the replica is not in use"))
        : succeededFuture(current).compose(work);
  }
}

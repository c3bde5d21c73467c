package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.ChangeStream;
import io.tallygate.counters.cache.OwningDatabaseClient;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.BackgroundLoops;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the background loops of every partition: its drain, its ownership and its sweeper. Each
 * gateway has one, and the gateways' drains take turns by lease.
 */
public final class DrainVerticle extends VerticleBase {

  /** Opening an epoch can take a refused claim, a granted one, and a check of the result. */
  private static final int STEPS_TO_OPEN = 3;

  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  private final RedisTopology topology;
  private final RedisSettings settings;
  private final Database database;
  private final ChangeStore store;
  private final CacheFreshness freshness;
  private @Nullable BackgroundLoops loops;
  private volatile List<Worker> workers = List.of();

  private record Worker(
      OwningDatabaseMonitor ownership,
      EpochOpener epochOpener,
      PartitionDrain drain,
      BackgroundLoop draining) {}

  public DrainVerticle(
      RedisTopology topology, RedisSettings settings, Database database, ChangeStore store) {
    this.topology = topology;
    this.settings = settings;
    this.database = database;
    this.store = store;
    this.freshness = new CacheFreshness(topology.partitions().size());
  }

  public CacheFreshness freshness() {
    return freshness;
  }

  /** Opens the epochs first, where it can, so that the first request finds the cache in use. */
  @Override
  public Future<?> start() {
    var stream = new ChangeStream(topology, settings);
    var owners = new OwningDatabaseClient(topology);
    var inspector = new CacheInspector(topology);
    var all = new BackgroundLoops(context);
    loops = all;
    var polling = all.add(this::poll);
    workers =
        topology.partitions().stream()
            .map(partition -> newWorker(partition, stream, owners, inspector, all, polling))
            .toList();
    return poll()
        .compose(
            polled -> Future.join(workers.stream().map(each -> open(each, STEPS_TO_OPEN)).toList()))
        .compose(opened -> poll())
        .andThen(polled -> all.start());
  }

  private Worker newWorker(
      Partition partition,
      ChangeStream stream,
      OwningDatabaseClient owners,
      CacheInspector inspector,
      BackgroundLoops all,
      BackgroundLoop polling) {
    var ownership = new OwningDatabaseMonitor(partition, owners, topology);
    var sweeper = new CacheSweeper(partition, inspector, topology);
    all.add(ownership::step);
    all.add(sweeper::step);
    Runnable onOpened =
        () -> {
          sweeper.sweepOldEpochs();
          polling.wake();
        };
    var epochOpener =
        new EpochOpener(partition, stream, new EpochStore(database), ownership, onOpened);
    var drain = new PartitionDrain(partition, stream, topology, database, store, epochOpener);
    return new Worker(ownership, epochOpener, drain, all.add(drain::step));
  }

  private static Future<?> open(Worker worker, int steps) {
    return steps > 0 && worker.epochOpener().isDue()
        ? worker.drain().step().compose(delay -> open(worker, delay.isZero() ? steps - 1 : 0))
        : succeededFuture();
  }

  /** Asks PostgreSQL which database it is, and which invalidations are waiting. */
  private Future<Duration> poll() {
    long sentNanos = System.nanoTime();
    return database
        .run(StoredPartitionState::readAll)
        .onSuccess(statuses -> update(statuses, sentNanos))
        .otherwiseEmpty()
        .map(POLL_INTERVAL);
  }

  /** A restored database can have another number of partitions. The cache is then not fresh. */
  private void update(List<StoredPartitionState> statuses, long sentNanos) {
    if (statuses.size() == workers.size()) {
      topology.setOwner(statuses.get(0).database().name());
      for (Partition partition : topology.partitions()) {
        StoredPartitionState status = statuses.get(partition.index());
        workers.get(partition.index()).ownership().update(status);
        freshness.update(partition, status, sentNanos);
      }
    }
  }

  /** Makes the drain take a batch at once. Safe from any thread. */
  public void wake(Partition partition) {
    Worker worker = workers.get(partition.index());
    worker.drain().policy().hurry();
    worker.draining().wake();
  }

  /** Starts a new epoch at once if a script failed midway. Safe from any thread. */
  public void fenceIfScriptError(Partition partition, Throwable failure) {
    if (RedisClient.isScriptError(failure)) {
      workers.get(partition.index()).epochOpener().fenceIfScriptError(failure);
      wake(partition);
    }
  }

  /** Does not wait for a batch in progress, because cutting one off loses nothing. */
  @Override
  public Future<?> stop() {
    requireNonNull(loops).stop();
    return Future.join(workers.stream().map(worker -> worker.ownership().leave()).toList())
        .otherwiseEmpty();
  }
}

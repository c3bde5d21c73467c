package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.ChangeStream;
import io.tallygate.counters.cache.ClosedPartitionClient;
import io.tallygate.counters.cache.OwningDatabaseClient;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.RepartitionStore;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.BackgroundLoops;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the background loops of every partition: its drain, its ownership and its sweeper. It
 * replaces them when the number of partitions changes. Each gateway has one, and the gateways'
 * drains take turns by lease.
 */
public final class DrainVerticle extends VerticleBase {
  private static final Logger log = LoggerFactory.getLogger(DrainVerticle.class);

  /** Opening an epoch can take a refused claim, a granted one, and a check of the result. */
  private static final int STEPS_TO_OPEN = 3;

  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final Duration WAIT_FOR_REPARTITIONING = Duration.ofSeconds(5);

  private final RedisTopology topology;
  private final RedisSettings settings;
  private final Database database;
  private final ChangeStore store;
  private final CacheFreshness freshness = new CacheFreshness();
  private final Map<Partition, Worker> workers = new ConcurrentHashMap<>();
  private @Nullable Shared shared;
  private boolean running;

  /** While this is set, the {@link Repartitioner} empties the streams instead of the drains. */
  private boolean closed;

  /** What the workers of all partitions have in common. */
  private record Shared(
      ChangeStream stream,
      OwningDatabaseClient owners,
      CacheInspector inspector,
      ClosedPartitionClient closedPartitions,
      AutoRepartitioner repartitioner,
      BackgroundLoop polling,
      BackgroundLoop repartitioning) {}

  private record Worker(
      OwningDatabaseMonitor ownership,
      EpochOpener epochOpener,
      PartitionDrain drain,
      BackgroundLoop draining,
      BackgroundLoops loops) {}

  public DrainVerticle(
      RedisTopology topology, RedisSettings settings, Database database, ChangeStore store) {
    this.topology = topology;
    this.settings = settings;
    this.database = database;
    this.store = store;
  }

  public CacheFreshness freshness() {
    return freshness;
  }

  /**
   * Opens the epochs first, where it can, so that the first request finds the cache in use. For the
   * same reason, it waits briefly for a change of partitions that it begins.
   */
  @Override
  public Future<?> start() {
    shared = newShared();
    AutoRepartitioner repartitioner = shared.repartitioner();
    return poll()
        .compose(
            polled ->
                Future.join(
                    workers.values().stream().map(each -> open(each, STEPS_TO_OPEN)).toList()))
        .compose(opened -> poll())
        .compose(polled -> repartitioner.beginIfDue().otherwise(false))
        .onSuccess(begun -> startLoops())
        .compose(
            begun ->
                Polling.until(
                    vertx,
                    WAIT_FOR_REPARTITIONING,
                    () -> succeededFuture(!begun || repartitioner.isSettled())));
  }

  private Shared newShared() {
    var inspector = new CacheInspector(topology);
    var closedPartitions = new ClosedPartitionClient(vertx, topology);
    var polling = new BackgroundLoop(context, this::poll);
    var repartitioner =
        new AutoRepartitioner(
            settings.partitions(),
            new RepartitionStore(database),
            new Repartitioner(closedPartitions, database, store),
            inspector,
            this::pollAgain);
    return new Shared(
        new ChangeStream(topology, settings),
        new OwningDatabaseClient(topology),
        inspector,
        closedPartitions,
        repartitioner,
        polling,
        new BackgroundLoop(context, repartitioner::step));
  }

  private Shared shared() {
    return requireNonNull(shared);
  }

  private void startLoops() {
    running = true;
    shared().polling().wake();
    shared().repartitioning().wake();
    workers.values().forEach(worker -> worker.loops().start());
  }

  /** The start polls by itself, and the answers of two polls at once could arrive out of order. */
  private void pollAgain() {
    if (running) {
      shared().polling().wake();
    }
  }

  private Worker newWorker(Partition partition) {
    var ownership = new OwningDatabaseMonitor(partition, shared().owners(), topology);
    var sweeper = new CacheSweeper(partition, shared().inspector(), topology);
    Runnable onOpened =
        () -> {
          sweeper.sweepOldEpochs();
          pollAgain();
        };
    ChangeStream stream = shared().stream();
    var epochOpener =
        new EpochOpener(partition, stream, new EpochStore(database), ownership, onOpened);
    var drain = new PartitionDrain(partition, stream, topology, database, store, epochOpener);
    var loops = new BackgroundLoops(context);
    loops.add(ownership::step);
    loops.add(sweeper::step);
    var draining = loops.add(() -> closed ? succeededFuture(DrainBatchPolicy.IDLE) : drain.step());
    if (running) {
      loops.start();
    }
    return new Worker(ownership, epochOpener, drain, draining, loops);
  }

  private Future<?> open(Worker worker, int steps) {
    return steps > 0 && !closed && worker.epochOpener().isDue()
        ? worker.drain().step().compose(delay -> open(worker, delay.isZero() ? steps - 1 : 0))
        : succeededFuture();
  }

  /**
   * Asks PostgreSQL which database it is, which partitions it has, and what is waiting for them.
   */
  private Future<Duration> poll() {
    long sentNanos = System.nanoTime();
    return database
        .run(StoredPartitionState::readAll)
        .otherwise(List.of())
        .onSuccess(statuses -> update(statuses, sentNanos))
        .map(POLL_INTERVAL);
  }

  private void update(List<StoredPartitionState> statuses, long sentNanos) {
    shared().repartitioner().update(statuses);
    if (statuses.isEmpty()) {
      return;
    }
    StoredPartitionState.applyTo(topology, statuses);
    if (!workers.isEmpty() && workers.size() != statuses.size()) {
      log.info("The number of partitions is now {}", statuses.size());
      Map.copyOf(workers).forEach(this::retire);
    }
    for (Partition partition : topology.partitions()) {
      StoredPartitionState status = statuses.get(partition.index());
      workers.computeIfAbsent(partition, this::newWorker).ownership().update(status);
      freshness.update(partition, status, sentNanos);
    }
    boolean wasClosed = closed;
    closed = statuses.get(0).isClosed();
    if (running && closed && !wasClosed) {
      shared().repartitioning().wake();
    }
  }

  /** A gateway that is late to notice may have claimed the partition again, after its deletion. */
  private void retire(Partition partition, Worker worker) {
    workers.remove(partition);
    freshness.remove(partition);
    worker.loops().stop().compose(ended -> shared().closedPartitions().deleteState(partition));
  }

  /** Makes the drain take a batch at once. Safe from any thread. */
  public void wake(Partition partition) {
    Worker worker = workers.get(partition);
    if (worker != null) {
      worker.drain().policy().hurry();
      worker.draining().wake();
    }
  }

  /** Starts a new epoch at once if a script failed midway. Safe from any thread. */
  public void fenceIfScriptError(Partition partition, Throwable failure) {
    Worker worker = workers.get(partition);
    if (worker != null && RedisClient.isScriptError(failure)) {
      worker.epochOpener().fenceIfScriptError(failure);
      wake(partition);
    }
  }

  /** Does not wait for a batch in progress, because cutting one off loses nothing. */
  @Override
  public Future<?> stop() {
    running = false;
    shared().polling().stop();
    shared().repartitioning().stop();
    workers.values().forEach(worker -> worker.loops().stop());
    return Future.join(workers.values().stream().map(worker -> worker.ownership().leave()).toList())
        .otherwiseEmpty();
  }
}

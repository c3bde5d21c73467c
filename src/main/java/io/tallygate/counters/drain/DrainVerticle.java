package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.counters.cache.ChangeStream;
import io.tallygate.counters.cache.OwnershipClient;
import io.tallygate.counters.store.Ledger;
import io.tallygate.counters.store.PartitionStatus;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The worker that drains every partition, and watches over it. Each gateway runs one, and they take
 * turns by lease.
 */
public final class DrainVerticle extends VerticleBase {

  /** A new epoch can take a refused claim, a granted one, and a look at the result. */
  private static final int STEPS_TO_OPEN = 3;

  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  private final RedisTopology topology;
  private final RedisSettings settings;
  private final Ledger ledger;
  private final CacheFreshness freshness;
  private final List<BackgroundLoop> loops = new ArrayList<>();
  private volatile List<Worker> workers = List.of();

  private record Worker(
      PartitionOwnership ownership, PartitionDrain drain, BackgroundLoop draining) {}

  public DrainVerticle(RedisTopology topology, RedisSettings settings, Ledger ledger) {
    this.topology = topology;
    this.settings = settings;
    this.ledger = ledger;
    this.freshness = new CacheFreshness(topology.partitions().size());
  }

  public CacheFreshness freshness() {
    return freshness;
  }

  /** Opens the epochs first, where it can, so that the first request finds the cache in use. */
  @Override
  public Future<?> start() {
    var stream = new ChangeStream(topology, settings);
    var owners = new OwnershipClient(topology);
    var scanner = new CacheScanner(topology);
    var polling = routine(this::poll);
    workers =
        topology.partitions().stream()
            .map(partition -> newWorker(partition, stream, owners, scanner, polling))
            .toList();
    return poll()
        .compose(
            polled ->
                Future.join(
                    workers.stream().map(worker -> open(worker.drain(), STEPS_TO_OPEN)).toList()))
        .compose(opened -> poll())
        .andThen(polled -> loops.forEach(BackgroundLoop::wake));
  }

  private Worker newWorker(
      Partition partition,
      ChangeStream stream,
      OwnershipClient owners,
      CacheScanner scanner,
      BackgroundLoop polling) {
    var ownership = new PartitionOwnership(partition, owners, topology);
    var sweeper = new CacheSweeper(partition, scanner, topology);
    routine(ownership::step);
    routine(sweeper::step);
    Runnable onOpened =
        () -> {
          sweeper.sweepOldEpochs();
          polling.wake();
        };
    var epochOpener = new EpochOpener(partition, stream, ledger.epochs(), ownership, onOpened);
    var drain = new PartitionDrain(partition, stream, topology, ledger, epochOpener);
    return new Worker(ownership, drain, routine(drain::step));
  }

  private BackgroundLoop routine(Supplier<Future<Duration>> step) {
    var loop = new BackgroundLoop(context, step);
    loops.add(loop);
    return loop;
  }

  private static Future<?> open(PartitionDrain drain, int steps) {
    return steps > 0 && drain.epochOpener().isDue()
        ? drain.step().compose(rest -> open(drain, rest.isZero() ? steps - 1 : 0))
        : succeededFuture();
  }

  /** Asks PostgreSQL which database it is, and what the caches still lack. */
  private Future<Duration> poll() {
    long sentNanos = System.nanoTime();
    return ledger
        .database()
        .run(PartitionStatus::readAll)
        .onSuccess(statuses -> update(statuses, sentNanos))
        .otherwiseEmpty()
        .map(POLL_INTERVAL);
  }

  /**
   * After a restore the number of partitions can differ, and then nothing vouches for the cache.
   */
  private void update(List<PartitionStatus> statuses, long sentNanos) {
    if (statuses.size() == workers.size()) {
      topology.setOwner(statuses.get(0).database().name());
      for (Partition partition : topology.partitions()) {
        PartitionStatus status = statuses.get(partition.index());
        workers.get(partition.index()).ownership().update(status);
        freshness.update(partition, status, sentNanos);
      }
    }
  }

  /** Asks for a round now. Safe from any thread. */
  public void wake(Partition partition) {
    Worker worker = workers.get(partition.index());
    worker.drain().policy().hurry();
    worker.draining().wake();
  }

  /** Asks for a new epoch. Safe from any thread. */
  public void fence(Partition partition, Throwable scriptError) {
    workers.get(partition.index()).drain().epochOpener().fenceCurrent(scriptError);
    wake(partition);
  }

  /** Does not wait for a round under way, which is safe to cut off. */
  @Override
  public Future<?> stop() {
    loops.forEach(BackgroundLoop::stop);
    return Future.join(workers.stream().map(worker -> worker.ownership().leave()).toList())
        .otherwiseEmpty();
  }
}

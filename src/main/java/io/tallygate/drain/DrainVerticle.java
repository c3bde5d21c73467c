package io.tallygate.drain;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Streams;
import io.tallygate.redis.Partition;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.tallygate.store.Ledger;
import io.tallygate.support.Routine;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.List;

/** The worker that drains every partition. Each gateway runs one, and they take turns by lease. */
public final class DrainVerticle extends VerticleBase {
  /** A new epoch can take a refused claim, a granted one, and a look at the result. */
  private static final int STEPS_TO_OPEN = 3;

  private final Topology topology;
  private final RedisSettings settings;
  private final Ledger ledger;
  private volatile List<Drain> drains = List.of();
  private volatile List<Routine> routines = List.of();

  public DrainVerticle(Topology topology, RedisSettings settings, Ledger ledger) {
    this.topology = topology;
    this.settings = settings;
    this.ledger = ledger;
  }

  /** Opens the epochs first, where it can, so that the first request finds the cache in use. */
  @Override
  public Future<?> start() {
    var streams = new Streams(topology, settings);
    drains =
        topology.partitions().stream().map(p -> new Drain(p, streams, topology, ledger)).toList();
    routines = drains.stream().map(drain -> new Routine(context, drain::step)).toList();
    return Future.join(drains.stream().map(drain -> open(drain, STEPS_TO_OPEN)).toList())
        .andThen(opened -> routines.forEach(Routine::wake));
  }

  private static Future<?> open(Drain drain, int steps) {
    return steps > 0 && drain.renewal().isDue()
        ? drain.step().compose(rest -> open(drain, rest.isZero() ? steps - 1 : 0))
        : succeededFuture();
  }

  /** Asks for a round now. Safe from any thread. */
  public void wake(Partition partition) {
    drains.get(partition.index()).tempo().hurry();
    routines.get(partition.index()).wake();
  }

  /** Asks for a new epoch. Safe from any thread. */
  public void distrust(Partition partition, Throwable scriptError) {
    drains.get(partition.index()).renewal().distrustCurrent(scriptError);
    wake(partition);
  }

  @Override
  public Future<?> stop() {
    return Future.join(routines.stream().map(Routine::stop).toList());
  }
}

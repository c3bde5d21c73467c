package io.tallygate.drain;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.tallygate.cache.Round;
import io.tallygate.cache.Settlement;
import io.tallygate.cache.Streams;
import io.tallygate.metrics.Meters;
import io.tallygate.model.Question;
import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Topology;
import io.tallygate.store.DeadLetters;
import io.tallygate.store.Ledger;
import io.tallygate.store.Repairs;
import io.tallygate.support.Outage;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;

/**
 * Drains one partition, a round at a time: take, store, release and settle.
 *
 * <p>Invariant: an entry is acknowledged only after its transaction has committed. A failure at any
 * step leaves the entries pending, and the next round of any gateway gets the same ones. Storing
 * them again is harmless, and only the first settle of a round has an effect.
 */
final class Drain {

  /** Longer than the watches take to notice that a store is down. */
  private static final Duration QUIET_FAILURE = Duration.ofSeconds(3);

  private final Partition partition;
  private final Streams streams;
  private final Topology topology;
  private final Ledger ledger;
  private final Renewal renewal;
  private final Outage outage;
  private final Tempo tempo = new Tempo();
  private final Stopwatch failing = Stopwatch.createUnstarted();

  Drain(Partition partition, Streams streams, Topology topology, Ledger ledger, Renewal renewal) {
    this.topology = topology;
    this.partition = partition;
    this.streams = streams;
    this.ledger = ledger;
    this.renewal = renewal;
    this.outage = new Outage("The drain of partition " + partition.index());
  }

  Tempo tempo() {
    return tempo;
  }

  Renewal renewal() {
    return renewal;
  }

  /**
   * Runs one round, and says how long to rest. Without PostgreSQL it leaves the lease to others.
   */
  Future<Duration> step() {
    if (!ledger.database().isUp() || topology.isForeign(partition)) {
      failing.reset();
      return succeededFuture(Tempo.IDLE);
    }
    Future<Duration> rest = renewal.isDue() ? renew() : takeRoundIfRipe();
    return rest.onSuccess(done -> recovered()).onFailure(this::report).otherwise(Tempo.IDLE);
  }

  private Future<Duration> renew() {
    return renewal.run().map(ours -> ours ? Duration.ZERO : Tempo.IDLE);
  }

  private void recovered() {
    failing.reset();
    outage.ended();
  }

  /** A store that is down is reported by its own watch, which may notice later than the drain. */
  private void report(Throwable failure) {
    if (!topology.isUp(partition) || !ledger.database().isUp()) {
      failing.reset();
    } else if (!failing.isRunning()) {
      failing.start();
    } else if (failing.elapsed().compareTo(QUIET_FAILURE) > 0) {
      outage.began(failure);
    }
  }

  private Future<Duration> takeRoundIfRipe() {
    Future<Boolean> ripe =
        tempo.isGathering() ? streams.mark(partition).map(tempo::isRipe) : succeededFuture(true);
    return ripe.compose(now -> now ? takeRound() : succeededFuture(Tempo.LOOK_INTERVAL));
  }

  private Future<Duration> takeRound() {
    return streams
        .take(partition, Math.min(tempo.roundSize(), ledger.store().transactionLimit()))
        .compose(this::work)
        .onFailure(
            failure -> {
              if (RedisClient.isScriptError(failure)) {
                renewal.distrustCurrent(failure);
              }
            });
  }

  private Future<Duration> work(Round round) {
    if (!round.mark().trusted()) {
      return renew();
    }
    renewal.sawOpen(round.mark().epoch());
    if (!round.granted()) {
      return succeededFuture(Tempo.LINGER);
    }
    if (round.hasGap()) {
      return distrust(round);
    }
    var spent = Stopwatch.createStarted();
    var settlement = new Settlement(round);
    int changes = round.accepted();
    Meters.drained(changes);
    return store(round, settlement)
        .compose(stored -> ledger.repairs().due(partition.index(), round.mark().epoch()))
        .compose(
            due ->
                due.trusted()
                    ? settle(round, settlement, due)
                        .map(
                            settled ->
                                due.mayBeMore() || changes >= ledger.store().transactionLimit()
                                    ? Duration.ZERO
                                    : tempo.restAfter(
                                        changes, due.markers().size(), spent.elapsed()))
                    : distrust(round));
  }

  /** Leaves out the changes whose callers have been told that they were refused. */
  private Future<?> store(Round round, Settlement settlement) {
    DeadLetters deadLetters = ledger.deadLetters();
    return deadLetters
        .answeredSince(round.firstSentAt())
        .map(answered -> round.changesExcept(answered, settlement::drop))
        .compose(changes -> deadLetters.storeOrKeep(changes, round.source(settlement::compare)))
        .onSuccess(refused -> refused.forEach(change -> settlement.drop(change.target())));
  }

  /** This master may be deposed, so discovery gets a moment before a new epoch is opened on it. */
  private Future<Duration> distrust(Round round) {
    renewal.distrust(round.mark().epoch());
    topology.doubtMasters();
    return succeededFuture(Tempo.LINGER);
  }

  private Future<?> settle(Round round, Settlement settlement, Repairs.Due due) {
    if (round.entries().isEmpty() && due.markers().isEmpty()) {
      return succeededFuture();
    }
    due.markers().forEach(settlement::repair);
    return streams
        .release(partition, settlement)
        .compose(released -> readCounts(settlement))
        .compose(read -> streams.settle(partition, settlement))
        .compose(repaired -> ledger.repairs().delete(partition.index(), repaired));
  }

  private Future<?> readCounts(Settlement settlement) {
    List<Target> targets = settlement.targets();
    return ledger
        .reader()
        .answer(Lists.transform(targets, Question::countsOf))
        .onSuccess(
            facts -> {
              for (int i = 0; i < targets.size(); i++) {
                settlement.setFacts(targets.get(i), facts.get(i));
              }
            });
  }
}

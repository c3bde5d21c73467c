package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.RepartitionStore;
import io.tallygate.counters.store.RepartitionStore.Outcome;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.async.OutageLog;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A gateway's part in changing the number of partitions. It begins a change if its setting differs
 * from the recorded number, and helps with any change that is under way.
 *
 * <p>PostgreSQL lets a change begin only while no running gateway is set to another number. So a
 * rolling restart changes the number once, and never back. Confined to one context.
 */
final class AutoRepartitioner {
  private static final Logger log = LoggerFactory.getLogger(AutoRepartitioner.class);
  private static final Duration IDLE = Duration.ofSeconds(1);
  private static final Duration BUSY = Duration.ofMillis(20);
  private static final Duration AFTER_FAILURE = Duration.ofMillis(250);

  /** Locks time out now and then, so only a failure that lasts is worth a warning. */
  private static final Duration LOG_FAILURE_AFTER = Duration.ofSeconds(5);

  /** After an outage of PostgreSQL, every gateway looks silent until it has reconnected. */
  private static final Duration TIME_TO_RECONNECT = Duration.ofSeconds(10);

  private final OptionalInt setting;
  private final RepartitionStore changes;
  private final Repartitioner repartitioner;
  private final CacheInspector inspector;
  private final Runnable pollAgain;
  private final OutageLog outage = new OutageLog("The change of partitions", LOG_FAILURE_AFTER);

  private final Stopwatch connected = Stopwatch.createUnstarted();
  private List<StoredPartitionState> states = List.of();
  private Outcome lastOutcome = Outcome.BEGUN;

  AutoRepartitioner(
      OptionalInt setting,
      RepartitionStore changes,
      Repartitioner repartitioner,
      CacheInspector inspector,
      Runnable pollAgain) {
    this.setting = setting;
    this.changes = changes;
    this.repartitioner = repartitioner;
    this.inspector = inspector;
    this.pollAgain = pollAgain;
  }

  /** Takes the answer to the latest poll of PostgreSQL, which is empty if the poll failed. */
  void update(List<StoredPartitionState> latest) {
    states = latest;
    if (latest.isEmpty()) {
      connected.reset();
    } else if (!connected.isRunning()) {
      connected.start();
    }
  }

  Future<Duration> step() {
    Future<Duration> delay =
        states.isEmpty() || states.get(0).repartitioning() == null
            ? beginIfDue().map(IDLE)
            : repartitioner.advance(states).onSuccess(taken -> pollAgain.run()).map(BUSY);
    return delay
        .onSuccess(done -> outage.ended())
        .onFailure(outage::began)
        .otherwise(AFTER_FAILURE);
  }

  /** Whether the number is the one in the setting, and every partition has an epoch. */
  boolean isSettled() {
    return states.size() == setting.orElse(states.size())
        && states.stream().allMatch(StoredPartitionState::live);
  }

  /**
   * Returns whether a change has begun. Every stream is needed to finish it, and all answers are
   * degraded until then, so it does not begin while any partition is unusable.
   */
  Future<Boolean> beginIfDue() {
    int from = states.size();
    int to = setting.orElse(from);
    if (from == 0 || from == to) {
      return succeededFuture(false);
    }
    return inspector
        .watermarks()
        .compose(
            all ->
                all.stream().allMatch(Watermarks::isValid)
                    ? begin(from, to)
                    : succeededFuture(false));
  }

  private Future<Boolean> begin(int from, int to) {
    return changes
        .begin(from, to, connected.elapsed().compareTo(TIME_TO_RECONNECT) > 0)
        .onSuccess(outcome -> logOutcome(outcome, from, to))
        .onSuccess(outcome -> pollAgain.run())
        .map(Outcome.BEGUN::equals);
  }

  private void logOutcome(Outcome outcome, int from, int to) {
    if (outcome == Outcome.BEGUN) {
      log.info("Changing the number of partitions from {} to {}", from, to);
    } else if (outcome != lastOutcome && outcome != Outcome.OTHER_CHANGE) {
      log.info(
          "The number of partitions stays {} instead of {} for now, because {}",
          from,
          to,
          outcome.reason());
    }
    lastOutcome = outcome;
  }
}

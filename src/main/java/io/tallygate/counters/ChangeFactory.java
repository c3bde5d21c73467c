package io.tallygate.counters;

import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Counter;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Turns write requests into changes. It gives each tap its time and each increment its id, which is
 * what makes a change safe to store twice.
 */
public final class ChangeFactory {
  /**
   * A request younger than this is taken to have been made after any tap that it finds in the
   * store.
   */
  private static final Duration JUST_ARRIVED = Duration.ofMillis(250);

  private final long origin = new SecureRandom().nextLong();
  private long nextSerial;
  private long latestMicros;

  Change changeOf(Request.Write request) {
    Target target = request.type().target(request.id());
    Counter counter = request.counter();
    if (request instanceof Request.React react) {
      Instant at = react.at();
      long version = at == null ? tick() : Micros.of(at);
      return new ReactionChange(
          target, counter.id(), counter.groupId(), react.user(), react.on(), version);
    }
    var add = (Request.Add) request;
    String user = Objects.requireNonNullElse(add.user(), "");
    String key = add.key();
    IncrementId id =
        key == null
            ? new IncrementId.Serial(origin, nextSerial++)
            : new IncrementId.IdempotencyKey(counter.id(), user, key);
    return new Increment(target, counter.id(), user, add.delta(), id, tick());
  }

  /**
   * Finds the taps that lost only because another gateway's clock is ahead of ours. Returns each by
   * its position, with a new time just after the winner's.
   *
   * <p>A request that was held up may have lost fairly: a stalled like must not beat a later
   * unlike. So it is retried only if the winner's time is still in the future.
   */
  Map<Integer, ShardWrites> retriesOf(ShardWrites writes, List<ChangeResult> results) {
    var retries = new TreeMap<Integer, ShardWrites>();
    for (int i = 0; i < results.size(); i++) {
      PendingWrite write = writes.writes().get(i);
      Reaction winner = results.get(i).before();
      if (results.get(i).status() == ChangeStatus.SUPERSEDED
          && winner != null
          && write.request() instanceof Request.React react
          && react.at() == null
          && write.change() instanceof ReactionChange lost
          && (writes.age().compareTo(JUST_ARRIVED) < 0 || winner.version() > tick())) {
        var later =
            new ReactionChange(
                lost.target(),
                lost.counter(),
                lost.group(),
                lost.user(),
                lost.on(),
                winner.version() + 1);
        retries.put(i, writes.withOnly(new PendingWrite(react, later)));
      }
    }
    return retries;
  }

  /** The current time, but always later than the last one given, so that taps keep their order. */
  private long tick() {
    latestMicros = Math.max(latestMicros + 1, Micros.now());
    return latestMicros;
  }
}

package io.tallygate.chaos;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the clients of a {@link ModerationWorkload} were told about one target. Thread-safe. */
final class Clip {
  private static final Duration MAX_STALENESS = Duration.ofSeconds(2);

  private final String id;
  private final boolean isHeir;
  private final AtomicInteger fans = new AtomicInteger();
  private final AtomicBoolean beingModerated = new AtomicBoolean();
  private final Map<String, ClientOutcome> writes = new ConcurrentHashMap<>();
  private volatile States states = new States(Set.of("open"), System.nanoTime());
  private volatile @Nullable Clip heir;

  /** The states that it may be in, and when that became known. */
  record States(Set<String> possible, long sinceNanos) {
    /** Whether it has surely been in one of these for longer than an answer may be stale. */
    boolean haveLongBeen(Set<String> some) {
      return some.containsAll(possible) && System.nanoTime() - sinceNanos > MAX_STALENESS.toNanos();
    }
  }

  /** An heir is a clip that another is merged into. It is never deleted. */
  Clip(String id, boolean isHeir) {
    this.id = id;
    this.isHeir = isHeir;
  }

  String id() {
    return id;
  }

  States states() {
    return states;
  }

  /** Fans like many clips, but never both sides of a merge, where one like could hide a loss. */
  String nextFan() {
    return (isHeir ? "late-fan-" : "fan-") + fans.incrementAndGet();
  }

  /** Says whether each like, by its user, and each comment, by its text, must be stored. */
  Map<String, ClientOutcome> writes() {
    return writes;
  }

  boolean mayBeRemoved() {
    return !isHeir && heir == null && !states.possible.contains("deleted");
  }

  @Nullable Clip heir() {
    return heir;
  }

  Clip newHeir() {
    var next = new Clip(id + "-heir", true);
    heir = next;
    return next;
  }

  /** Does nothing if another moderator is at work, so that changes of state have a known order. */
  void moderate(Runnable work) {
    if (beingModerated.compareAndSet(false, true)) {
      work.run();
      beingModerated.set(false);
    }
  }

  /** Sends a request that sets the state. Only for use within {@link #moderate}. */
  ClientOutcome changeState(String next, Supplier<ClientOutcome> request) {
    States before = states;
    states =
        new States(Sets.union(before.possible, Set.of(next)).immutableCopy(), System.nanoTime());
    ClientOutcome outcome = request.get();
    if (outcome == ClientOutcome.CONFIRMED) {
      states = new States(Set.of(next), System.nanoTime());
    } else if (outcome == ClientOutcome.REFUSED) {
      states = before;
    }
    return outcome;
  }
}

package io.tallygate.counters.clockskew;

import static io.tallygate.counters.clockskew.FutureDatedTapStore.upcoming;
import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.tallygate.counters.clockskew.FutureDatedTapStore.DatedTap;
import io.tallygate.counters.clockskew.FutureDatedTapStore.Upcoming;
import io.tallygate.model.Micros;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.stream.Stream;

/**
 * What a gateway knows of future-dated taps without asking PostgreSQL. Safe from any thread.
 *
 * <p>Most taps are dated about now, and could only be retries of future-dated taps whose dates have
 * come. Those few are polled, so that an ordinary tap needs a lookup only if it shares a slot with
 * one.
 */
public final class FutureDatedTapCache {

  public static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final long LOOK_BACK = Micros.of(Duration.ofSeconds(5));
  private static final long LOOK_AHEAD = Micros.of(Duration.ofSeconds(10));

  /** A poll covers dates this far ahead, as taps recorded after it are dated further ahead. */
  private static final long COMPLETE_AHEAD = Micros.of(FutureDatedTapStore.TOLERANCE) * 3 / 4;

  private static final int MAX_SLOTS = 20_000;

  private static final int TAPS_PER_SLOT = 8;
  private static final int MAX_UNRECORDED = 20_000;

  private final Database database;
  private final BlockingQueue<DatedTap> unrecorded = new ArrayBlockingQueue<>(MAX_UNRECORDED);

  /** Each slot's latest future-dated taps, which keep their order while PostgreSQL is down. */
  private final Map<UUID, List<DatedTap>> seen =
      Caffeine.newBuilder()
          .maximumSize(MAX_SLOTS)
          .expireAfterWrite(Duration.ofDays(1))
          .executor(Runnable::run)
          .<UUID, List<DatedTap>>build()
          .asMap();

  private volatile Poll poll = new Poll(0, 0, Set.of());

  /** Between the two times there is no erasure, and no future-dated tap outside these slots. */
  private record Poll(long after, long until, Set<UUID> slots) {}

  public FutureDatedTapCache(Database database) {
    this.database = database;
  }

  /** Polls once, and returns the delay before the next poll. */
  public Future<Duration> step() {
    long now = Micros.now();
    return recordWaiting()
        .compose(recorded -> upcoming(database, now - LOOK_BACK, now + LOOK_AHEAD, MAX_SLOTS))
        .onSuccess(upcoming -> update(upcoming, now))
        .otherwiseEmpty()
        .map(POLL_INTERVAL);
  }

  private void update(Upcoming upcoming, long now) {
    if (upcoming.slots().size() < MAX_SLOTS) {
      long after = Math.max(now - LOOK_BACK, upcoming.latestErasure());
      poll = new Poll(after, now + COMPLETE_AHEAD, Set.copyOf(upcoming.slots()));
    }
  }

  private Future<?> recordWaiting() {
    if (unrecorded.isEmpty() || !database.isUp()) {
      return succeededFuture();
    }
    var taps = new ArrayList<DatedTap>();
    unrecorded.drainTo(taps);
    return database
        .run(client -> FutureDatedTapStore.insert(client, taps))
        .onFailure(failure -> recordLater(taps));
  }

  /** Queues taps that could not be recorded in PostgreSQL, as far as there is room. */
  void recordLater(List<DatedTap> taps) {
    taps.forEach(unrecorded::offer);
  }

  /** Whether PostgreSQL may know something that changes the tap's time. */
  boolean needsLookup(DatedTap tap) {
    Poll last = poll;
    return tap.datedAt() <= last.after()
        || tap.datedAt() > last.until()
        || last.slots().contains(tap.slot());
  }

  List<DatedTap> seenIn(UUID slot) {
    return seen.getOrDefault(slot, List.of());
  }

  void remember(DatedTap tap) {
    seen.merge(
        tap.slot(),
        List.of(tap),
        (known, given) ->
            Stream.concat(given.stream(), known.stream()).limit(TAPS_PER_SLOT).toList());
  }
}

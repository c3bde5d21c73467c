package io.tallygate.counters.clockskew;

import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.tallygate.counters.clockskew.FutureDatedTapStore.DatedTap;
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
 * What a gateway knows of early taps without asking PostgreSQL. Safe from any thread.
 *
 * <p>Most taps are dated about now. The few early taps whose dates are coming due are polled, so
 * that such a tap needs a lookup only if it could be the retry of one of those.
 */
public final class FutureDatedTapCache {

  public static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final long LOOK_BACK = Micros.of(Duration.ofSeconds(5));
  private static final long LOOK_AHEAD = Micros.of(Duration.ofSeconds(10));

  /** A tap that is recorded after a poll is dated beyond the tolerance. This leaves a margin. */
  private static final long COMPLETE_AHEAD = Micros.of(FutureDatedTapStore.TOLERANCE) * 3 / 4;

  private static final int MAX_SLOTS = 20_000;

  private static final int TAPS_PER_SLOT = 8;
  private static final int MAX_UNRECORDED = 20_000;

  private final Database database;
  private final BlockingQueue<DatedTap> unrecorded = new ArrayBlockingQueue<>(MAX_UNRECORDED);

  /** The last early taps in each slot, which keep a phone's order while PostgreSQL is away. */
  private final Map<UUID, List<DatedTap>> seen =
      Caffeine.newBuilder()
          .maximumSize(MAX_SLOTS)
          .expireAfterWrite(Duration.ofDays(1))
          .executor(Runnable::run)
          .<UUID, List<DatedTap>>build()
          .asMap();

  private volatile Poll poll = new Poll(0, 0, Set.of());

  /** No early tap outside these slots is dated between the two times, and no erasure either. */
  private record Poll(long after, long until, Set<UUID> slots) {}

  public FutureDatedTapCache(Database database) {
    this.database = database;
  }

  /** Polls once, and says how long to rest. */
  public Future<Duration> step() {
    long now = Micros.now();
    return recordWaiting()
        .compose(
            recorded ->
                database.run(
                    client ->
                        FutureDatedTapStore.due(
                            client, now - LOOK_BACK, now + LOOK_AHEAD, MAX_SLOTS)))
        .onSuccess(
            due -> {
              if (due.slots().size() < MAX_SLOTS) {
                poll =
                    new Poll(
                        Math.max(now - LOOK_BACK, due.latestErasure()),
                        now + COMPLETE_AHEAD,
                        Set.copyOf(due.slots()));
              }
            })
        .otherwiseEmpty()
        .map(POLL_INTERVAL);
  }

  private Future<?> recordWaiting() {
    if (unrecorded.isEmpty() || !database.isUp()) {
      return succeededFuture();
    }
    var taps = new ArrayList<DatedTap>();
    unrecorded.drainTo(taps);
    return database
        .run(client -> FutureDatedTapStore.insert(client, taps))
        .onFailure(away -> recordLater(taps));
  }

  /** Takes taps that PostgreSQL could not be told of, as far as there is room. */
  void recordLater(List<DatedTap> taps) {
    taps.forEach(unrecorded::offer);
  }

  /** Whether PostgreSQL may know something that bears on the tap. */
  boolean needsLookup(DatedTap tap) {
    Poll last = poll;
    return tap.datedAt() <= last.after()
        || tap.datedAt() > last.until()
        || last.slots().contains(tap.slot());
  }

  List<DatedTap> seenIn(UUID slot) {
    return seen.getOrDefault(slot, List.of());
  }

  void remember(DatedTap early) {
    seen.merge(
        early.slot(),
        List.of(early),
        (known, given) ->
            Stream.concat(given.stream(), known.stream()).limit(TAPS_PER_SLOT).toList());
  }
}

package io.tallygate.counting;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.tallygate.model.Micros;
import io.tallygate.postgres.Database;
import io.tallygate.store.EarlyTaps;
import io.tallygate.store.EarlyTaps.DatedTap;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway knows of early taps without asking PostgreSQL. Safe from any thread.
 *
 * <p>Most taps are dated about now. The few early taps whose dates are coming due are polled, so
 * that such a tap needs a lookup only if it could be the retry of one of those.
 */
public final class EarlyTapCache {

  public static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final long LOOK_BACK = Micros.of(Duration.ofSeconds(5));
  private static final long LOOK_AHEAD = Micros.of(Duration.ofSeconds(10));

  /** A tap that is recorded after a poll is dated beyond the tolerance. This leaves a margin. */
  private static final long COMPLETE_AHEAD = Micros.of(EarlyTaps.TOLERANCE) * 3 / 4;

  private static final int MAX_SLOTS = 20_000;

  private final Database database;

  /** The latest early tap in each slot, which keeps a phone's order while PostgreSQL is away. */
  private final Map<UUID, DatedTap> latest =
      Caffeine.newBuilder()
          .maximumSize(MAX_SLOTS)
          .expireAfterWrite(Duration.ofDays(1))
          .executor(Runnable::run)
          .<UUID, DatedTap>build()
          .asMap();

  private volatile Poll poll = new Poll(0, 0, Set.of());

  /** No early tap outside these slots is dated between the two times, and no erasure either. */
  private record Poll(long after, long until, Set<UUID> slots) {}

  public EarlyTapCache(Database database) {
    this.database = database;
  }

  /** Polls once, and says how long to rest. */
  public Future<Duration> step() {
    long now = Micros.now();
    return database
        .run(client -> EarlyTaps.due(client, now - LOOK_BACK, now + LOOK_AHEAD, MAX_SLOTS))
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

  /** Whether PostgreSQL may know something that bears on the tap. */
  boolean needsLookup(DatedTap tap) {
    Poll last = poll;
    return tap.datedAt() <= last.after()
        || tap.datedAt() > last.until()
        || last.slots().contains(tap.slot());
  }

  @Nullable DatedTap latestIn(UUID slot) {
    return latest.get(slot);
  }

  void remember(DatedTap early) {
    latest.merge(early.slot(), early, (known, given) -> given.beats(known) ? given : known);
  }
}

package io.tallygate.counting;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Answer;
import io.tallygate.model.Fingerprint;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.model.Request;
import io.tallygate.postgres.QueuedReads;
import io.tallygate.store.EarlyTaps;
import io.tallygate.store.EarlyTaps.DatedTap;
import io.tallygate.store.EarlyTaps.Known;
import io.tallygate.support.Deadline;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the taps of a phone whose clock is fast their real times, before they are applied.
 *
 * <p>Stored with its own date, such a tap would beat everything that the user does until that date,
 * and would outlive an erase. Stored with the time of its arrival, its retry would undo whatever
 * came in between. So an early tap counts from when it was first received, and PostgreSQL remembers
 * that time for its retries. Without PostgreSQL, this gateway goes by what it has seen itself.
 *
 * <p>One for each event loop.
 */
public final class FastClocks implements Counting {

  /** After this, a tap goes on without PostgreSQL. */
  private static final Duration LOOKUP_LIMIT = Duration.ofSeconds(1);

  private final Counting next;
  private final EarlyTapCache cache;
  private final QueuedReads queries;

  /** A tap that needs a lookup, and where it stands among the requests. */
  private record Pending(int position, Request.React request, DatedTap tap) {}

  public FastClocks(Counting next, EarlyTapCache cache, QueuedReads queries) {
    this.next = next;
    this.cache = cache;
    this.queries = queries;
  }

  @Override
  public Future<Answer> answer(Request request) {
    Pending pending = pending(0, request);
    return pending == null
        ? next.answer(request)
        : correct(List.of(request), List.of(pending))
            .compose(corrected -> next.answer(corrected.get(0)));
  }

  @Override
  public Future<List<Answer>> answerAll(List<? extends Request> requests) {
    var pending = new ArrayList<Pending>();
    for (int position = 0; position < requests.size(); position++) {
      Pending each = pending(position, requests.get(position));
      if (each != null) {
        pending.add(each);
      }
    }
    return pending.isEmpty()
        ? next.answerAll(requests)
        : correct(requests, pending).compose(next::answerAll);
  }

  private @Nullable Pending pending(int position, Request request) {
    if (!(request instanceof Request.React react) || react.at() == null) {
      return null;
    }
    UUID slot = Fingerprint.of(react.user() + "\n" + react.id() + "\n" + react.counter().groupId());
    var tap =
        new DatedTap(
            slot,
            Micros.of(react.at()),
            react.on() ? react.counter().id() : Reaction.NONE,
            Micros.now());
    return cache.needsLookup(tap) ? new Pending(position, react, tap) : null;
  }

  private Future<List<Request>> correct(List<? extends Request> requests, List<Pending> pending) {
    return lookUp(pending)
        .compose(
            known -> {
              var corrected = new ArrayList<Request>(requests);
              var newlyEarly = new ArrayList<DatedTap>();
              for (int i = 0; i < pending.size(); i++) {
                corrected.set(
                    pending.get(i).position(), correct(pending.get(i), known.get(i), newlyEarly));
              }
              return record(newlyEarly).map(corrected);
            });
  }

  private Request correct(Pending pending, Known known, List<DatedTap> newlyEarly) {
    Request.React request = pending.request();
    Long time = realTime(pending.tap(), known, newlyEarly);
    if (time != null && time <= known.erasedAt()) {
      // The store would drop it, but the cache would show it until then.
      return new Request.Read(request.type(), request.id(), request.user());
    }
    return new Request.React(
        request.type(),
        request.id(),
        request.user(),
        request.counter(),
        request.on(),
        time == null ? null : Micros.toInstant(time),
        request.durable());
  }

  /**
   * Returns null for a phone's newest tap, which is then dated like one that came without a date.
   */
  private @Nullable Long realTime(DatedTap tap, Known known, List<DatedTap> newlyEarly) {
    List<DatedTap> others =
        Stream.concat(known.early().stream(), Stream.ofNullable(cache.latestIn(tap.slot())))
            .toList();
    Optional<DatedTap> first = others.stream().filter(tap::isRetryOf).findFirst();
    if (first.isPresent()) {
      return first.get().receivedAt();
    }
    OptionalLong overtakenAt =
        others.stream()
            .filter(other -> overtakes(other, tap, known.erasedAt()))
            .mapToLong(DatedTap::receivedAt)
            .min();
    if (!tap.isEarly()) {
      return overtakenAt.isPresent()
          ? Math.min(tap.datedAt(), overtakenAt.getAsLong() - 1)
          : tap.datedAt();
    }
    // An older tap that arrives after its successor counts from just before that one.
    long receivedAt = overtakenAt.isPresent() ? overtakenAt.getAsLong() - 1 : tap.receivedAt();
    var early = new DatedTap(tap.slot(), tap.datedAt(), tap.choice(), receivedAt);
    newlyEarly.add(early);
    cache.remember(early);
    return overtakenAt.isPresent() ? Long.valueOf(receivedAt) : null;
  }

  /**
   * Whether an early tap is taken to have been made after this one. Two early taps are compared by
   * their dates, and so is any tap with one whose clock was only a little fast.
   */
  private static boolean overtakes(DatedTap early, DatedTap tap, long erasedAt) {
    return early.beats(tap)
        && (tap.isEarly()
            || (early.lead() <= Micros.of(Reaction.MAX_LEAD) && early.receivedAt() > erasedAt));
  }

  private Future<List<Known>> lookUp(List<Pending> pending) {
    List<DatedTap> taps = Lists.transform(pending, Pending::tap);
    List<String> users = Lists.transform(pending, each -> each.request().user());
    return Deadline.within(LOOKUP_LIMIT, queries.run(client -> EarlyTaps.read(client, taps, users)))
        .otherwise(away -> Collections.nCopies(pending.size(), new Known(0, List.of())));
  }

  private Future<?> record(List<DatedTap> early) {
    return early.isEmpty()
        ? succeededFuture()
        : Deadline.within(LOOKUP_LIMIT, queries.run(client -> EarlyTaps.insert(client, early)))
            .otherwiseEmpty();
  }
}

package io.tallygate.counters.clockskew;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.CounterWriter;
import io.tallygate.counters.clockskew.FutureDatedTapStore.DatedTap;
import io.tallygate.counters.clockskew.FutureDatedTapStore.Known;
import io.tallygate.model.Answer;
import io.tallygate.model.Fingerprint;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.model.Request;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.postgres.ReadQueue;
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
public final class ClockSkewCorrector implements CounterWriter {

  /** After this, a tap goes on without PostgreSQL. */
  private static final Duration LOOKUP_LIMIT = Duration.ofSeconds(1);

  /** A tap that is dated further back than this did not come straight from a right clock. */
  private static final long LATE = Micros.of(Duration.ofSeconds(2));

  /** A tap that has waited longer than this can no longer pass for one that has just arrived. */
  private static final long JUST_ARRIVED = Micros.of(Duration.ofMillis(250));

  private final CounterWriter next;
  private final CounterReader reader;
  private final FutureDatedTapCache cache;
  private final ReadQueue queries;

  /** A tap that needs a lookup, and where it stands among the requests. */
  private record Pending(int position, Request.React request, DatedTap tap) {}

  public ClockSkewCorrector(
      CounterWriter next, CounterReader reader, FutureDatedTapCache cache, ReadQueue queries) {
    this.next = next;
    this.reader = reader;
    this.cache = cache;
    this.queries = queries;
  }

  @Override
  public Future<Answer> write(Request.Write request) {
    Pending pending = pending(0, request);
    return pending == null
        ? next.write(request)
        : correct(List.of(request), List.of(pending)).compose(this::send).map(one -> one.get(0));
  }

  @Override
  public Future<List<Answer>> writeAll(List<Request.Write> requests) {
    var pending = new ArrayList<Pending>();
    for (int position = 0; position < requests.size(); position++) {
      Pending each = pending(position, requests.get(position));
      if (each != null) {
        pending.add(each);
      }
    }
    return pending.isEmpty()
        ? next.writeAll(requests)
        : correct(requests, pending).compose(this::send);
  }

  /**
   * A tap from before its user was erased has been turned into a read, which only shows the target.
   */
  private Future<List<Answer>> send(List<Request> corrected) {
    return Futures.forEachGroup(
        corrected,
        Request.Write.class::isInstance,
        (areWrites, group) ->
            areWrites
                ? next.writeAll(Lists.transform(group, Request.Write.class::cast))
                : reader.readAll(Lists.transform(group, Request.Read.class::cast)));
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
              var newlyEarly = new ArrayList<DatedTap>();
              var times = new ArrayList<OptionalLong>();
              for (int i = 0; i < pending.size(); i++) {
                times.add(realTime(pending.get(i).tap(), known.get(i), newlyEarly));
              }
              return record(newlyEarly)
                  .map(
                      recorded -> {
                        var corrected = new ArrayList<Request>(requests);
                        for (int i = 0; i < pending.size(); i++) {
                          corrected.set(
                              pending.get(i).position(),
                              redate(pending.get(i), times.get(i), known.get(i).erasedAt()));
                        }
                        return corrected;
                      });
            });
  }

  /** A phone's newest tap goes on without a date, and so overrides whatever it finds. */
  private static Request redate(Pending pending, OptionalLong realTime, long erasedAt) {
    Request.React request = pending.request();
    long time = realTime.orElse(pending.tap().receivedAt());
    boolean undated = realTime.isEmpty() && Micros.now() - time < JUST_ARRIVED;
    if (time <= erasedAt) {
      // The store would drop it, but the cache would show it until then.
      return new Request.Read(request.type(), request.id(), request.user());
    }
    return new Request.React(
        request.type(),
        request.id(),
        request.user(),
        request.counter(),
        request.on(),
        undated ? null : Micros.toInstant(time),
        request.durable());
  }

  /** Returns nothing for an early tap that is its phone's newest. */
  private OptionalLong realTime(DatedTap tap, Known known, List<DatedTap> newlyEarly) {
    List<DatedTap> others =
        Stream.concat(known.early().stream(), cache.seenIn(tap.slot()).stream()).toList();
    Optional<DatedTap> first = others.stream().filter(tap::isRetryOf).findFirst();
    if (first.isPresent()) {
      return OptionalLong.of(first.get().receivedAt());
    }
    OptionalLong successorAt =
        others.stream()
            .filter(other -> wasMadeAfter(other, tap, known.erasedAt()))
            .mapToLong(DatedTap::receivedAt)
            .min();
    if (!tap.isEarly()) {
      return OptionalLong.of(Math.min(tap.datedAt(), successorAt.orElse(Long.MAX_VALUE) - 1));
    }
    // An older tap that arrives after its successor counts from just before that one.
    long receivedAt = successorAt.isPresent() ? successorAt.getAsLong() - 1 : tap.receivedAt();
    var early = new DatedTap(tap.slot(), tap.datedAt(), tap.choice(), receivedAt);
    newlyEarly.add(early);
    cache.remember(early);
    return successorAt.isPresent() ? OptionalLong.of(receivedAt) : OptionalLong.empty();
  }

  /**
   * Whether an early tap is taken to have been made after this one. Two early taps are compared by
   * their dates, and so is a late tap with one whose clock was only a little fast, because it may
   * be that phone's own.
   */
  private static boolean wasMadeAfter(DatedTap early, DatedTap tap, long erasedAt) {
    return early.beats(tap)
        && (tap.isEarly()
            || (tap.lead() < -LATE
                && early.lead() <= Micros.of(Reaction.MAX_LEAD)
                && early.receivedAt() > erasedAt));
  }

  private Future<List<Known>> lookUp(List<Pending> pending) {
    List<DatedTap> taps = Lists.transform(pending, Pending::tap);
    List<String> users = Lists.transform(pending, each -> each.request().user());
    return Deadline.within(
            LOOKUP_LIMIT, queries.run(client -> FutureDatedTapStore.read(client, taps, users)))
        .otherwise(away -> Collections.nCopies(pending.size(), new Known(0, List.of())));
  }

  private Future<?> record(List<DatedTap> early) {
    return early.isEmpty()
        ? succeededFuture()
        : Deadline.within(
                LOOKUP_LIMIT, queries.run(client -> FutureDatedTapStore.insert(client, early)))
            .onFailure(away -> cache.recordLater(early))
            .otherwiseEmpty();
  }
}

package io.tallygate.counters.clockskew;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.CounterWriter;
import io.tallygate.counters.clockskew.FutureDatedTapStore.DatedTap;
import io.tallygate.counters.clockskew.FutureDatedTapStore.History;
import io.tallygate.model.AnonymizingHash;
import io.tallygate.model.Answer;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.model.Request;
import io.tallygate.model.TargetView;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.SqlReadQueue;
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
 * Corrects the times of taps from a phone whose clock is fast, before they are applied.
 *
 * <p>If such a tap were stored with its own date, it would beat everything that the user does until
 * that date, and would outlive an erase. If it were stored with the time of its arrival, its retry
 * would undo whatever came in between. So a future-dated tap counts from when it was first
 * received, and PostgreSQL remembers that time for its retries. While PostgreSQL is unavailable,
 * this gateway goes by what it has seen itself.
 *
 * <p>There is one for each event loop.
 */
public record ClockSkewCorrector(
    CounterWriter next, CounterReader reader, FutureDatedTapCache cache, SqlReadQueue queries)
    implements CounterWriter {

  /** After this long, a tap goes on without PostgreSQL's answer. */
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  /** A tap that is dated further back than this was delayed, or comes from a wrong clock. */
  private static final long LATE = Micros.of(Duration.ofSeconds(2));

  /** A tap that has waited longer than this can no longer pass for one that has just arrived. */
  private static final long JUST_ARRIVED = Micros.of(Duration.ofMillis(250));

  /** A tap that needs a lookup, and its position among the requests. */
  private record Pending(int position, Request.React request, DatedTap tap) {}

  @Override
  public Future<Answer> write(Request.Write request) {
    Pending pending = pending(0, request);
    return pending == null
        ? next.write(request)
        : correctAndSend(List.of(request), List.of(pending)).map(one -> one.get(0));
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
    return pending.isEmpty() ? next.writeAll(requests) : correctAndSend(requests, pending);
  }

  private Future<List<Answer>> correctAndSend(List<Request.Write> requests, List<Pending> pending) {
    return lookUp(pending)
        .compose(found -> correct(requests, pending, found))
        .compose(corrected -> send(corrected).map(all -> checkReads(requests, corrected, all)));
  }

  /**
   * Sends the writes on. A tap that {@link #redate} has turned into a read is answered after them.
   */
  private Future<List<Answer>> send(List<Request> corrected) {
    Future<List<Answer>> written = next.writeAll(only(Request.Write.class, corrected));
    return Futures.forEachGroup(
        corrected,
        Request.Write.class::isInstance,
        (areWrites, group) ->
            areWrites
                ? written
                : written.compose(done -> reader.readAll(only(Request.Read.class, group))));
  }

  /** A tap that was turned into a read must not show a target that would have refused it. */
  private static List<Answer> checkReads(
      List<Request.Write> requests, List<Request> corrected, List<Answer> answers) {
    var checked = new ArrayList<>(answers);
    for (int i = 0; i < answers.size(); i++) {
      if (corrected.get(i) instanceof Request.Read && answers.get(i) instanceof TargetView view) {
        ChangeStatus refusal = view.access().refusalOf(requests.get(i).actor());
        checked.set(i, refusal == null ? view : refusal.problem());
      }
    }
    return checked;
  }

  private static <T> List<T> only(Class<T> type, List<Request> requests) {
    return requests.stream().filter(type::isInstance).map(type::cast).toList();
  }

  private @Nullable Pending pending(int position, Request request) {
    if (!(request instanceof Request.React react) || react.at() == null) {
      return null;
    }
    UUID slot =
        AnonymizingHash.of(react.user() + "\n" + react.id() + "\n" + react.counter().groupId());
    int choice = react.on() ? react.counter().id() : Reaction.NONE;
    var tap = new DatedTap(slot, Micros.of(react.at()), choice, Micros.now());
    return cache.needsLookup(tap) ? new Pending(position, react, tap) : null;
  }

  private Future<List<Request>> correct(
      List<Request.Write> requests, List<Pending> pending, List<History> history) {
    var toRecord = new ArrayList<DatedTap>();
    var times = new ArrayList<OptionalLong>();
    for (int i = 0; i < pending.size(); i++) {
      times.add(realTime(pending.get(i).tap(), history.get(i), toRecord));
    }
    return record(toRecord)
        .map(
            recorded -> {
              var corrected = new ArrayList<Request>(requests);
              for (int i = 0; i < pending.size(); i++) {
                Pending each = pending.get(i);
                corrected.set(
                    each.position(), redate(each, times.get(i), history.get(i).erasedAt()));
              }
              return corrected;
            });
  }

  /** A phone's newest tap is sent on without a date, so it overrides whatever it finds. */
  private static Request redate(Pending pending, OptionalLong realTime, long erasedAt) {
    Request.React request = pending.request();
    long time = realTime.orElse(pending.tap().receivedAt());
    boolean undated = realTime.isEmpty() && Micros.now() - time < JUST_ARRIVED;
    if (time <= erasedAt) {
      // It is from before the user's erasure. The cache would show it until the store dropped it.
      return new Request.Read(request.type(), request.id(), request.user());
    }
    return request.withTime(undated ? null : Micros.toInstant(time));
  }

  /** The time that the tap counts from, or nothing if it is a fast phone's newest tap. */
  private OptionalLong realTime(DatedTap tap, History history, List<DatedTap> toRecord) {
    List<DatedTap> others =
        Stream.concat(history.futureDated().stream(), cache.seenIn(tap.slot()).stream()).toList();
    Optional<DatedTap> first = others.stream().filter(tap::isRetryOf).findFirst();
    if (first.isPresent()) {
      return OptionalLong.of(first.get().receivedAt());
    }
    OptionalLong successorAt =
        others.stream()
            .filter(other -> wasMadeAfter(other, tap, history.erasedAt()))
            .mapToLong(DatedTap::receivedAt)
            .min();
    if (!tap.isFutureDated()) {
      return OptionalLong.of(Math.min(tap.datedAt(), successorAt.orElse(Long.MAX_VALUE) - 1));
    }
    // An older tap that arrives after its successor counts from just before that one.
    long receivedAt = successorAt.isPresent() ? successorAt.getAsLong() - 1 : tap.receivedAt();
    var futureDated = new DatedTap(tap.slot(), tap.datedAt(), tap.choice(), receivedAt);
    toRecord.add(futureDated);
    cache.remember(futureDated);
    return successorAt.isPresent() ? OptionalLong.of(receivedAt) : OptionalLong.empty();
  }

  /**
   * Whether a future-dated tap is taken to have been made after this one. Two future-dated taps are
   * compared by their dates. So are a late tap and one whose clock was only a little fast, because
   * both may come from the same phone.
   */
  private static boolean wasMadeAfter(DatedTap futureDated, DatedTap tap, long erasedAt) {
    return futureDated.beats(tap)
        && (tap.isFutureDated()
            || (tap.lead() < -LATE
                && futureDated.lead() <= Micros.of(Reaction.MAX_CLOCK_SKEW)
                && futureDated.receivedAt() > erasedAt));
  }

  private Future<List<History>> lookUp(List<Pending> pending) {
    List<DatedTap> taps = Lists.transform(pending, Pending::tap);
    List<String> users = Lists.transform(pending, each -> each.request().user());
    var found = queries.run(client -> FutureDatedTapStore.read(client, taps, users));
    return Timeouts.within(TIMEOUT, found)
        .otherwise(failure -> Collections.nCopies(pending.size(), new History(0, List.of())));
  }

  private Future<?> record(List<DatedTap> futureDated) {
    return futureDated.isEmpty()
        ? succeededFuture()
        : Timeouts.within(
                TIMEOUT, queries.run(client -> FutureDatedTapStore.insert(client, futureDated)))
            .onFailure(failure -> cache.recordLater(futureDated))
            .otherwiseEmpty();
  }
}

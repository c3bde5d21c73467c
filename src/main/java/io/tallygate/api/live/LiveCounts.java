package io.tallygate.api.live;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.tallygate.api.ReadRoutes;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.counters.CounterReader;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Response;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * The streams of one event loop. It polls each watched target once for all of them, with the reader
 * that feeds use. So it sees changes that were made through any gateway, it falls back to
 * PostgreSQL as a feed does, and a write does no work for streams.
 */
public final class LiveCounts implements ReadRoutes.Streams {
  /** A change waits for a poll and then for its stream's turn, which must take under 2 s in all. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(600);

  private static final Duration EVENT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration TICK = Duration.ofMillis(25);
  private static final Duration IDLE = Duration.ofHours(1);
  private static final Duration MAX_HEARTBEAT = Duration.ofSeconds(15);

  /** Other requests get their turn after this much work. */
  private static final int TARGETS_PER_READ = 1600;

  private static final int STREAMS_PER_STEP = 250;

  private final CounterReader reader;
  private final Authenticator authenticator;
  private final StreamLimits limits;
  private final Duration heartbeat;
  private final BackgroundLoop poller;
  private final BackgroundLoop sender;
  private final Map<Target, WatchedTarget> watched = new HashMap<>();

  /** In the order in which they are due. A closed one leaves at its next turn. */
  private final Deque<LiveStream> streams = new ArrayDeque<>();

  private long reads;

  public LiveCounts(
      Context loop,
      CounterReader reader,
      Authenticator authenticator,
      StreamLimits limits,
      Duration idleTimeout) {
    this.reader = reader;
    this.authenticator = authenticator;
    this.limits = limits;
    this.heartbeat = Comparators.min(MAX_HEARTBEAT, idleTimeout.dividedBy(3));
    this.poller = new BackgroundLoop(loop, this::poll);
    this.sender = new BackgroundLoop(loop, () -> succeededFuture(sendDue()));
  }

  /** The first event comes from a read of its own, so that callers see their earlier writes. */
  @Override
  public Future<Response> open(ApiRequest request, List<Request.Read> feed) {
    BooleanSupplier authorized = authenticator.validityOf(request);
    long headerBytes = request.headerBytes();
    limits.acquireStream(headerBytes);
    Runnable endExemption = request.exemptFromHeaderBudget(headerBytes);
    if (watched.isEmpty()) {
      poller.wake();
    }
    var stream =
        new LiveStream(
            feed.stream().map(this::watch).toList(),
            callerOf(request),
            () -> !limits.isClosed() && authorized.getAsBoolean(),
            heartbeat,
            closed -> {
              endExemption.run();
              limits.releaseStream(headerBytes);
              closed.targets.forEach(this::unwatch);
            });
    return refresh(stream.targets)
        .onFailure(cause -> stream.close())
        .compose(read -> Response.stream(Response.EVENT_STREAM, stream))
        .onSuccess(response -> start(stream))
        // This asks nginx, and so most ingress controllers, to pass each event on at once.
        .map(response -> response.withHeader("X-Accel-Buffering", "no"));
  }

  private void start(LiveStream stream) {
    if (streams.isEmpty()) {
      sender.wake();
    }
    schedule(stream, System.nanoTime());
  }

  private void schedule(LiveStream stream, long nowNanos) {
    stream.dueNanos = nowNanos + EVENT_INTERVAL.toNanos();
    streams.add(stream);
  }

  private WatchedTarget watch(Request.Read read) {
    WatchedTarget target =
        watched.computeIfAbsent(
            targetOf(read),
            absent -> new WatchedTarget(new Request.Read(read.type(), read.id(), null)));
    if (target.streams++ == 0) {
      limits.countTarget(read.id(), 1);
    }
    return target;
  }

  private void unwatch(WatchedTarget target) {
    if (--target.streams == 0) {
      watched.remove(targetOf(target.read));
      limits.countTarget(target.read.id(), -1);
    }
  }

  private static Target targetOf(Request.Read read) {
    return read.type().target(read.id());
  }

  /** A slow poll is followed by a longer rest, so that streams cannot starve other requests. */
  private Future<Duration> poll() {
    if (watched.isEmpty()) {
      return succeededFuture(IDLE);
    }
    var spent = Stopwatch.createStarted();
    Future<?> done = succeededFuture();
    for (List<WatchedTarget> some :
        Lists.partition(List.copyOf(watched.values()), TARGETS_PER_READ)) {
      done = done.compose(previous -> refresh(some));
    }
    return done.map(
        all ->
            Comparators.max(
                POLL_INTERVAL.minus(spent.elapsed()),
                Comparators.min(spent.elapsed(), POLL_INTERVAL)));
  }

  private Future<?> refresh(List<WatchedTarget> targets) {
    long number = ++reads;
    return reader
        .readAll(targets.stream().map(target -> target.read).toList())
        .andThen(
            read -> {
              for (int i = 0; read.succeeded() && i < targets.size(); i++) {
                targets.get(i).update(read.result().get(i), number);
              }
            });
  }

  private Duration sendDue() {
    long now = System.nanoTime();
    for (int i = 0; i < STREAMS_PER_STEP; i++) {
      LiveStream next = streams.peek();
      if (next == null || next.dueNanos - now > 0) {
        return next == null ? IDLE : TICK;
      }
      streams.remove();
      if (!next.isClosed()) {
        next.send(now);
        schedule(next, now);
      }
    }
    return Duration.ofMillis(1);
  }
}

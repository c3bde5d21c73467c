package io.tallygate.redis;

import com.google.common.net.HostAndPort;
import io.tallygate.support.Outage;
import io.vertx.circuitbreaker.CircuitBreaker;
import io.vertx.circuitbreaker.CircuitBreakerOptions;
import io.vertx.circuitbreaker.CircuitBreakerState;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * One master, with the circuit breaker that all event loops share for it.
 *
 * <p>One failed batch opens the breaker, because a second would cost its callers another time-out.
 * Only the watch's probe closes it, so no caller ever pays for a trial.
 */
final class Node {
  /** How long the drains may take to repair what went past Redis while it was away. */
  private static final Duration HEALING = Duration.ofSeconds(5);

  private final Vertx vertx;
  private final HostAndPort address;
  private final Outage outage;
  private volatile CircuitBreaker breaker;
  private volatile long healedNanos = System.nanoTime();

  Node(Vertx vertx, HostAndPort address) {
    this.vertx = vertx;
    this.address = address;
    this.outage = new Outage("Redis at " + address);
    this.breaker = closedBreaker(vertx, address);
  }

  private static CircuitBreaker closedBreaker(Vertx vertx, HostAndPort address) {
    var options = new CircuitBreakerOptions().setMaxFailures(1).setTimeout(-1).setResetTimeout(-1);
    return CircuitBreaker.create(address.toString(), vertx, options)
        .failurePolicy(result -> result.failed() && isFault(result.cause()));
  }

  /** A slot on the move and a script that fails concern one partition, and not the node. */
  private static boolean isFault(Throwable failure) {
    return !Link.isError(failure, "MOVED", "ASK", "TRYAGAIN")
        && !RedisClient.isScriptError(failure);
  }

  HostAndPort address() {
    return address;
  }

  boolean isUp() {
    return breaker.state() == CircuitBreakerState.CLOSED;
  }

  boolean isHealing() {
    return System.nanoTime() - healedNanos < 0;
  }

  <T> Future<T> guard(Supplier<Future<T>> call) {
    CircuitBreaker used = breaker;
    return used.execute(() -> call.get().onFailure(failure -> report(used, failure)));
  }

  void probed(AsyncResult<?> probe) {
    if (probe.failed() && isFault(probe.cause())) {
      report(breaker, probe.cause());
      breaker.open();
    } else if (!isUp()) {
      // reset() leaves an open breaker open. A new one also ignores calls from before the recovery.
      breaker.close();
      healedNanos = System.nanoTime() + HEALING.toNanos();
      breaker = closedBreaker(vertx, address);
      outage.ended();
    }
  }

  private void report(CircuitBreaker used, Throwable failure) {
    if (used.equals(breaker) && isFault(failure)) {
      outage.began(failure);
    }
  }
}

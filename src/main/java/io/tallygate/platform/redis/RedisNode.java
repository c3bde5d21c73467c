package io.tallygate.platform.redis;

import com.google.common.net.HostAndPort;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.OutageLog;
import io.vertx.circuitbreaker.CircuitBreaker;
import io.vertx.circuitbreaker.CircuitBreakerOptions;
import io.vertx.circuitbreaker.CircuitBreakerState;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One master, with the circuit breaker that all event loops share for it.
 *
 * <p>One failed batch opens the breaker, because a second would cost its callers another timeout.
 * Only the health probe closes it, so no caller's request is ever used as a trial.
 */
final class RedisNode {
  private final Vertx vertx;
  private final HostAndPort address;
  private final OutageLog outage;
  private final AtomicLong outOfMemoryErrors = new AtomicLong();
  private volatile CircuitBreaker breaker;
  private volatile boolean reachable = true;

  RedisNode(Vertx vertx, HostAndPort address) {
    this.vertx = vertx;
    this.address = address;
    this.outage = new OutageLog("Redis at " + address);
    this.breaker = closedBreaker(vertx, address);
  }

  private static CircuitBreaker closedBreaker(Vertx vertx, HostAndPort address) {
    var options = new CircuitBreakerOptions().setMaxFailures(1).setTimeout(-1).setResetTimeout(-1);
    return CircuitBreaker.create(address.toString(), vertx, options)
        .failurePolicy(result -> result.failed() && isFault(result.cause()));
  }

  /** A slot that is migrating, or a script that fails, does not mean that the node is down. */
  private static boolean isFault(Throwable failure) {
    return !PipelinedConnection.isError(failure, "MOVED", "ASK", "TRYAGAIN")
        && !RedisClient.isScriptError(failure);
  }

  HostAndPort address() {
    return address;
  }

  boolean isUp() {
    return breaker.state() == CircuitBreakerState.CLOSED;
  }

  /** Whether it replied to the last probe, even if the reply was an error. */
  boolean isReachable() {
    return reachable;
  }

  Optional<String> downCause() {
    return outage.cause().map(cause -> address + ": " + cause);
  }

  long outOfMemoryErrors() {
    return outOfMemoryErrors.get();
  }

  <T> Future<T> withBreaker(Supplier<Future<T>> call) {
    CircuitBreaker used = breaker;
    return used.execute(() -> call.get().onFailure(failure -> report(used, failure)));
  }

  void onProbe(AsyncResult<RedisServerInfo> probe) {
    reachable = probe.succeeded() || PipelinedConnection.isReply(probe.cause());
    Throwable fault = probe.failed() ? probe.cause() : unsafePolicy(probe.result());
    if (fault != null && isFault(fault)) {
      report(breaker, fault);
      breaker.open();
    } else if (!isUp()) {
      // reset() would leave it open. A new breaker also ignores the results of earlier calls.
      breaker.close();

      breaker = closedBreaker(vertx, address);
      outage.ended();
    }
  }

  private static @Nullable Throwable unsafePolicy(RedisServerInfo server) {
    return server.evictsAnyKey()
        ? new UnavailableException(
            "its maxmemory-policy is "
                + server.evictionPolicy()
                + ", which evicts writes that are not stored yet; set it to volatile-lru")
        : null;
  }

  private void report(CircuitBreaker used, Throwable failure) {
    if (PipelinedConnection.isError(failure, "OOM")) {
      outOfMemoryErrors.incrementAndGet();
    }
    if (used.equals(breaker) && isFault(failure)) {
      outage.began(failure);
    }
  }
}

package io.tallygate.features;

import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.CounterWriter;
import io.tallygate.platform.async.BackgroundLoops;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import java.util.List;

/**
 * How a feature joins the gateway. Implement it in the feature's package, and list it in {@code
 * app.Features}.
 */
public interface Feature {
  /**
   * Adds the feature's public routes. It is called once on each event loop, with that loop's own
   * reader, limiter and queue.
   */
  void addRoutes(
      Routes routes,
      Context loop,
      CounterReader reader,
      RateLimiter limiter,
      ReplicaReadQueue reads);

  /**
   * Wraps the writer, so that the feature can handle some writes itself. It is called once on each
   * event loop.
   */
  default CounterWriter intercept(CounterWriter next, Context loop, CounterReader reader) {
    return next;
  }

  /** Returns statements that each delete up to $1 old rows, and tell whether there may be more. */
  default List<SqlStatement> purges() {
    return List.of();
  }

  /** Adds the work that the feature does in the background, on this context. */
  default void addBackgroundWork(BackgroundLoops loops, Context context) {}
}

package io.tallygate.features.events;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.features.Feature;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import java.util.List;

/** A feed of stored changes, which an app's backend polls. */
public record EventFeedFeature(RequestValidator validator) implements Feature {
  @Override
  public void addRoutes(
      Routes routes,
      Context loop,
      CounterReader reader,
      RateLimiter limiter,
      ReplicaReadQueue reads) {
    new EventRoutes(validator, reads.primary()).addTo(routes);
  }

  @Override
  public List<SqlStatement> purges() {
    return List.of(EventLog.PUBLISH, EventLog.PURGE);
  }
}

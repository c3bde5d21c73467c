package io.tallygate.features.rankings;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.features.Feature;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import java.util.List;

/** Top lists, and the targets that gained most in the last hours. */
public record RankingsFeature(RequestValidator validator, Rankings rankings) implements Feature {
  @Override
  public void addRoutes(
      Routes routes,
      Context loop,
      CounterReader reader,
      RateLimiter limiter,
      ReplicaReadQueue reads) {
    new RankingRoutes(validator, rankings, reader).addTo(routes);
  }

  @Override
  public List<SqlStatement> purges() {
    return List.of(GainRecorder.PURGE, GainRecorder.PURGE_RECENT);
  }
}

package io.tallygate.features.history;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.features.Feature;
import io.tallygate.model.Counter;
import io.tallygate.platform.async.BackgroundLoops;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.vertx.core.Context;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/** A count's net gain on each day, for charts. */
public record HistoryFeature(RequestValidator validator, Database database, ZoneId zone)
    implements Feature {
  private static final Duration IDLE_DELAY = Duration.ofMinutes(10);
  private static final Duration BUSY_DELAY = Duration.ofMillis(100);

  @Override
  public void addRoutes(
      Routes routes,
      Context loop,
      CounterReader reader,
      RateLimiter limiter,
      ReplicaReadQueue reads) {
    var history =
        new HistoryRoutes(
            validator, new TargetVisibility(validator, reader, reads.primary()), reads, zone);
    routes.get("/v1/targets/{type}/{id}/counters/{counter}/history", history::history);
  }

  /** Retention comes from the settings, so this purge needs parameters of its own. */
  @Override
  public void addBackgroundWork(BackgroundLoops loops, Context context) {
    List<Counter> counters =
        validator.types().counters().filter(each -> each.options().historyDays() > 0).toList();
    if (!counters.isEmpty()) {
      loops.add(
          () ->
              database
                  .transaction(sql -> DailyGains.purge(sql, counters, LocalDate.now(zone)))
                  .map(more -> more ? BUSY_DELAY : IDLE_DELAY)
                  .otherwise(IDLE_DELAY));
    }
  }
}

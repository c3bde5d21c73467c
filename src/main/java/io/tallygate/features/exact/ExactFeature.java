package io.tallygate.features.exact;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.CounterWriter;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.features.Feature;
import io.tallygate.model.CounterKind;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.async.BackgroundLoops;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Exact counters, such as stock and unread counts, whose every write PostgreSQL decides. */
public final class ExactFeature implements Feature {
  private final RequestValidator validator;
  private final Database database;
  private final GroupCommitFactory groupCommits;
  private final boolean inUse;

  /** An event loop's routes and increments use one service, so that they can share commits. */
  private final Map<Context, ExactCounterService> services = new ConcurrentHashMap<>();

  public ExactFeature(
      TypeRegistry types,
      RequestValidator validator,
      Database database,
      GroupCommitFactory groupCommits) {
    this.validator = validator;
    this.database = database;
    this.groupCommits = groupCommits;
    this.inUse = types.counters().anyMatch(counter -> counter.kind() == CounterKind.EXACT);
  }

  @Override
  public void addRoutes(
      Routes routes,
      Context loop,
      CounterReader reader,
      RateLimiter limiter,
      ReplicaReadQueue reads) {
    new ExactRoutes(
            validator,
            new TargetVisibility(validator, reader, reads.primary()),
            limiter,
            reader,
            serviceOn(loop))
        .addTo(routes);
    new CartRoutes(validator, reads.primary(), serviceOn(loop)).addTo(routes);
  }

  @Override
  public CounterWriter intercept(CounterWriter next, Context loop, CounterReader reader) {
    return inUse ? new ExactIncrementWriter(next, reader, serviceOn(loop)) : next;
  }

  @Override
  public List<SqlStatement> purges() {
    return List.of(
        SqlStatement.load("features/exact/purge"), SqlStatement.load("features/exact/purge_carts"));
  }

  @Override
  public void addBackgroundWork(BackgroundLoops loops, Context context) {
    if (inUse) {
      loops.add(new HoldExpirer(database, serviceOn(context))::step);
    }
  }

  private ExactCounterService serviceOn(Context context) {
    return services.computeIfAbsent(
        context, first -> new ExactCounterService(context, database, groupCommits));
  }
}

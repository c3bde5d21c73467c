package io.tallygate.features.comments;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.features.Feature;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.vertx.core.Context;

/** Comments and their replies, which are counted like any other counter of their target. */
public record CommentsFeature(RequestValidator validator, GroupCommitFactory groupCommits)
    implements Feature {
  @Override
  public void addRoutes(
      Routes routes, Context loop, CounterReader reader, RateLimiter limiter, SqlReadQueue reads) {
    new CommentRoutes(
            validator,
            new TargetVisibility(validator, reader, reads),
            limiter,
            new CommentService(loop, groupCommits),
            reads)
        .addTo(routes);
  }
}

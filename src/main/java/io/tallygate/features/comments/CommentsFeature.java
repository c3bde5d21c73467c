package io.tallygate.features.comments;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.features.Feature;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.vertx.core.Context;
import java.util.function.Function;

/** Comments and their replies, which are counted like any other counter of their target. */
public record CommentsFeature(
    RequestValidator validator,
    GroupCommitFactory groupCommits,
    Function<Context, CommentTargets> targetsOn)
    implements Feature {
  @Override
  public void addRoutes(
      Routes routes,
      Context loop,
      CounterReader reader,
      RateLimiter limiter,
      ReplicaReadQueue reads) {
    var likes = new CommentLikes(validator.types(), reader);
    new CommentReadRoutes(
            validator, new TargetVisibility(validator, reader, reads.primary()), reads, likes)
        .addTo(routes);
    new CommentWriteRoutes(
            validator,
            limiter,
            new CommentService(loop, groupCommits),
            targetsOn.apply(loop),
            likes)
        .addTo(routes);
    var authors = new AuthorRoutes(validator, reader, reads.primary());
    routes.get("/v1/users/{user}/comments/{type}", request -> authors.comments(request, false));
  }
}

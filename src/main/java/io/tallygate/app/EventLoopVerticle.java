package io.tallygate.app;

import static java.util.Objects.requireNonNull;

import io.tallygate.api.AdminInspector;
import io.tallygate.api.PublicServer;
import io.tallygate.api.ReactionLists;
import io.tallygate.api.Services;
import io.tallygate.api.auth.TokenCache;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.config.Settings;
import io.tallygate.counters.Lane;
import io.tallygate.ops.admin.HealthCheck;
import io.tallygate.platform.http.Listener;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.ReadQueue;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One event loop's share of the public listener, with its own lane to the stores. */
final class EventLoopVerticle extends VerticleBase {
  /** Longer than any request may take. */
  private static final Duration FINISH_LIMIT = Duration.ofSeconds(8);

  private final Shared shared;
  private @Nullable Lane lane;
  private @Nullable Listener listener;
  private @Nullable AdminInspector inspector;

  /** What all loops have in common, and the makers of what each has of its own. */
  record Shared(
      Supplier<Settings> settings,
      boolean open,
      Database database,
      HealthCheck health,
      TokenCache tokens,
      Features kinds,
      Function<Context, Lane> newLane,
      Function<Context, RateLimiter> newLimiter) {}

  EventLoopVerticle(Shared shared) {
    this.shared = shared;
  }

  @Override
  public Future<?> start() {
    lane = shared.newLane().apply(context);
    var reads = new ReadQueue(context, shared.database());
    Features.OnLoop kinds = shared.kinds().on(context, lane, reads);
    var services =
        new Services(
            kinds.counting(),
            shared.newLimiter().apply(context),
            new ReactionLists(reads),
            shared.tokens(),
            kinds
                .routes()
                .andThen((routes, gate) -> routes.get("/health/ready", shared.health()::ready)));
    inspector = new AdminInspector(context, shared.settings().get(), services);
    return PublicServer.listen(vertx, shared.settings(), shared.open(), services)
        .onSuccess(started -> listener = started);
  }

  AdminInspector inspection() {
    return requireNonNull(inspector);
  }

  Listener listener() {
    return requireNonNull(listener);
  }

  /** Serves on, but tells clients to take their next requests elsewhere. */
  void endKeepAlive() {
    context.runOnContext(ignored -> listener().endKeepAlive());
  }

  /** Takes no more requests, and finishes those that it has. */
  Future<Void> stopListening() {
    return listener().shutdown(FINISH_LIMIT);
  }

  void stopRelyingOnRedis() {
    context.runOnContext(ignored -> requireNonNull(lane).stopRelyingOnRedis());
  }
}

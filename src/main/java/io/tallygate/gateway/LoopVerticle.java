package io.tallygate.gateway;

import static java.util.Objects.requireNonNull;

import io.tallygate.admin.Health;
import io.tallygate.api.Inspection;
import io.tallygate.api.PublicServer;
import io.tallygate.api.Services;
import io.tallygate.counting.Lane;
import io.tallygate.http.Listener;
import io.tallygate.limits.Limiter;
import io.tallygate.lists.ReactionLists;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.QueuedReads;
import io.tallygate.settings.Settings;
import io.tallygate.tokens.Tokens;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One event loop's share of the public listener, with its own lane to the stores. */
final class LoopVerticle extends VerticleBase {
  /** Longer than any request may take. */
  private static final Duration FINISH_LIMIT = Duration.ofSeconds(8);

  private final Shared shared;
  private @Nullable Lane lane;
  private @Nullable Listener listener;
  private @Nullable Inspection inspection;

  /** What all loops have in common, and the makers of what each has of its own. */
  record Shared(
      Supplier<Settings> settings,
      boolean open,
      Database database,
      Health health,
      Tokens tokens,
      Kinds kinds,
      Function<Context, Lane> newLane,
      Function<Context, Limiter> newLimiter) {}

  LoopVerticle(Shared shared) {
    this.shared = shared;
  }

  @Override
  public Future<?> start() {
    lane = shared.newLane().apply(context);
    var reads = new QueuedReads(context, shared.database());
    Kinds.OnLoop kinds = shared.kinds().on(context, lane, reads);
    var services =
        new Services(
            kinds.counting(),
            shared.newLimiter().apply(context),
            new ReactionLists(reads),
            shared.tokens(),
            kinds
                .routes()
                .andThen((routes, gate) -> routes.get("/health/ready", shared.health()::ready)));
    inspection = new Inspection(context, shared.settings().get(), services);
    return PublicServer.listen(vertx, shared.settings(), shared.open(), services)
        .onSuccess(started -> listener = started);
  }

  Inspection inspection() {
    return requireNonNull(inspection);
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

package io.tallygate.gateway;

import static java.util.Objects.requireNonNull;

import io.tallygate.api.PublicServer;
import io.tallygate.api.Services;
import io.tallygate.counting.Lane;
import io.tallygate.limits.Limiter;
import io.tallygate.lists.ReactionLists;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.QueuedReads;
import io.tallygate.settings.Settings;
import io.tallygate.tokens.Tokens;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One event loop's share of the public listener, with its own lane to the stores. */
final class LoopVerticle extends VerticleBase {
  /** Longer than any request may take. */
  private static final Duration FINISH_LIMIT = Duration.ofSeconds(8);

  private final Settings settings;
  private final boolean open;
  private final Function<Context, Lane> newLane;
  private final Function<Context, Limiter> newLimiter;
  private final Database database;
  private final Tokens tokens;
  private @Nullable Lane lane;
  private @Nullable HttpServer server;

  LoopVerticle(
      Settings settings,
      boolean open,
      Function<Context, Lane> newLane,
      Function<Context, Limiter> newLimiter,
      Database database,
      Tokens tokens) {
    this.newLimiter = newLimiter;
    this.database = database;
    this.tokens = tokens;
    this.settings = settings;
    this.open = open;
    this.newLane = newLane;
  }

  @Override
  public Future<?> start() {
    lane = newLane.apply(context);
    var lists = new ReactionLists(new QueuedReads(context, database));
    var services = new Services(lane, newLimiter.apply(context), lists, tokens);
    return PublicServer.listen(vertx, settings, open, services)
        .onSuccess(started -> server = started);
  }

  /** Takes no more requests, and finishes those that it has. */
  Future<Void> stopListening() {
    return requireNonNull(server).shutdown(FINISH_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
  }

  void stopRelyingOnRedis() {
    context.runOnContext(ignored -> requireNonNull(lane).stopRelyingOnRedis());
  }
}

package io.tallygate.app;

import io.tallygate.api.ApiDocs;
import io.tallygate.api.ListRoutes;
import io.tallygate.api.ReadRoutes;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.WriteRoutes;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.live.LiveCounts;
import io.tallygate.api.live.StreamLimits;
import io.tallygate.api.ratelimit.RateLimitedWriter;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.app.CounterBackend.Counters;
import io.tallygate.app.dev.DemoPage;
import io.tallygate.config.Settings;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.CounterWriter;
import io.tallygate.counters.clockskew.ClockSkewCorrector;
import io.tallygate.features.Feature;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/** The routes that apps and services call. */
final class PublicRouteTable {
  private final Components shared;
  private final StreamLimits streamLimits;
  private final Function<Context, RateLimiter> limiterOn;
  private final Consumer<Routes> pages;

  /** Blocks, because it reads the listener's pages from the jar, once for all event loops. */
  PublicRouteTable(Components shared, StreamLimits streamLimits) {
    this.shared = shared;
    this.streamLimits = streamLimits;
    Settings settings = shared.settings;
    this.limiterOn =
        RateLimiter.factory(settings.limits(), settings.types(), shared.stores.topology());
    Consumer<Routes> docs = new ApiDocs()::addTo;
    this.pages = shared.open ? docs.andThen(new DemoPage()::addTo) : docs;
  }

  /** Builds one event loop's routes. They are matched in order, so the busiest come first. */
  Routes build(Context loop) {
    RequestValidator validator = shared.validator;
    Counters counters = shared.backend.countersOn(loop);
    CounterReader reader = counters.reader();
    RateLimiter limiter = limiterOn.apply(loop);
    ReplicaReadQueue reads = shared.readQueueOn(loop);
    var authenticator =
        new Authenticator(shared.live, shared.open, shared.tokens, shared.stores.fingerprints());
    Duration idleTimeout = shared.settings.http().idleTimeout();
    var streams = new LiveCounts(loop, reader, authenticator, streamLimits, idleTimeout);

    Routes routes = new Routes().behind(authenticator::guard);
    new WriteRoutes(validator, new RateLimitedWriter(writerOn(loop, counters), limiter))
        .addTo(routes);
    new ReadRoutes(validator, reader).addTo(routes, streams);
    new ListRoutes(validator, new TargetVisibility(validator, reader, reads.primary()), reads)
        .addTo(routes);
    shared.features.forEach(feature -> feature.addRoutes(routes, loop, reader, limiter, reads));
    shared.targetRoutesOn(loop).addPublicTo(routes, limiter);
    pages.accept(routes);
    return routes.get("/health/ready", shared.health::ready);
  }

  private CounterWriter writerOn(Context loop, Counters counters) {
    CounterWriter writer = counters.writer();
    for (Feature feature : shared.features) {
      writer = feature.intercept(writer, loop, counters.reader());
    }
    // The corrector has a queue of its own, so that a tap does not wait behind slow pages of lists.
    var lookups = new SqlReadQueue(loop, shared.stores.database());
    return new ClockSkewCorrector(writer, counters.reader(), shared.futureDatedTaps, lookups);
  }
}

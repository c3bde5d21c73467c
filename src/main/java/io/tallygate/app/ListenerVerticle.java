package io.tallygate.app;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.tallygate.config.HttpSettings;
import io.tallygate.platform.http.Listener;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One event loop's share of the public listener. */
final class ListenerVerticle extends VerticleBase {
  /** Longer than any request may take. */
  private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(8);

  private final HostAndPort address;
  private final HttpSettings settings;
  private final Function<Context, Routes> routesOn;
  private @Nullable Listener listener;

  ListenerVerticle(HostAndPort address, HttpSettings settings, Function<Context, Routes> routesOn) {
    this.address = address;
    this.settings = settings;
    this.routesOn = routesOn;
  }

  @Override
  public Future<?> start() {
    return Listener.listen(vertx, "public", address, routesOn.apply(context), settings)
        .onSuccess(started -> listener = started);
  }

  Listener listener() {
    return requireNonNull(listener);
  }

  /** Keeps serving, but tells clients to take their next requests elsewhere. */
  void endKeepAlive() {
    context.runOnContext(ignored -> listener().endKeepAlive());
  }

  /** Takes no more requests, and finishes those that it has. */
  Future<Void> stopListening() {
    return listener().shutdown(SHUTDOWN_TIMEOUT);
  }
}

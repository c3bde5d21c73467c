package io.tallygate.app;

import static io.vertx.core.Future.failedFuture;

import com.google.common.net.HostAndPort;
import io.tallygate.config.HttpSettings;
import io.tallygate.config.Settings;
import io.tallygate.config.SettingsException;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.http.HttpListener;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Opens and closes the gateway's two ports. */
final class Listeners {
  private final Vertx vertx;
  private final Settings settings;
  private final List<HttpListener> publicListeners = new CopyOnWriteArrayList<>();

  Listeners(Vertx vertx, Settings settings) {
    this.vertx = vertx;
    this.settings = settings;
  }

  /** Listens on every event loop. Each loop builds routes of its own, so they need no locks. */
  Future<?> openPublic(HttpSettings http, Function<Context, Routes> routesOn) {
    Deployable onOneLoop =
        loop ->
            HttpListener.listen(vertx, "public", settings.listen(), routesOn.apply(loop), http)
                .map(publicListeners::add);
    return Futures.forEach(
            Collections.nCopies(settings.eventLoops(), onOneLoop), vertx::deployVerticle)
        .recover(cause -> badAddress("listen", settings.listen(), cause));
  }

  /** The admin listener stays open until the process ends, so that a shutdown can be watched. */
  Future<?> openAdmin(Routes routes) {
    return HttpListener.listen(vertx, "admin", settings.adminListen(), routes, HttpSettings.PLAIN)
        .recover(cause -> badAddress("adminListen", settings.adminListen(), cause));
  }

  /** The loops share one socket, so a certificate that is given to one applies to all. */
  Future<?> useCertificate(HttpSettings.Tls tls) {
    return publicListeners.get(0).useCertificate(tls);
  }

  /** Asks clients to go elsewhere, keeps serving for the shutdown delay, and then closes. */
  Future<?> closePublic(Runnable endStreams) {
    publicListeners.forEach(HttpListener::endKeepAlive);
    return Timeouts.after(vertx, settings.shutdownDelay())
        .andThen(waited -> endStreams.run())
        .compose(
            waited -> Future.join(publicListeners.stream().map(HttpListener::shutdown).toList()));
  }

  private static <T> Future<T> badAddress(String setting, HostAndPort address, Throwable cause) {
    return failedFuture(
        new SettingsException(setting + " is \"" + address + "\": " + OutageLog.describe(cause)));
  }
}

package io.tallygate.app.cli;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.LogFormat;
import io.tallygate.config.Settings;
import io.tallygate.platform.http.ConnectionLimitingTransport;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.Map;
import java.util.function.Function;

/** Lets a command's own thread run asynchronous work on one Vert.x context, and wait for it. */
final class VertxRunner {
  /** Each of these saves some work for every request. A -D flag overrides them. */
  private static final Map<String, String> DEFAULT_PROPERTIES =
      Map.ofEntries(
          Map.entry("io.netty.allocator.type", "pooled"),
          Map.entry("io.netty.leakDetection.level", "disabled"),
          Map.entry("vertx.disableMetrics", "true"),
          Map.entry("vertx.disableWebsockets", "true"),
          Map.entry("vertx.cacheImmutableHttpResponseHeaders", "true"),
          Map.entry("vertx.internCommonHttpRequestHeadersToLowerCase", "true"));

  private final Context context;

  VertxRunner(Settings settings) {
    if (settings.logFormat() == LogFormat.JSON) {
      JsonLogging.start();
    }
    DEFAULT_PROPERTIES.forEach(System.getProperties()::putIfAbsent);
    var options =
        new VertxOptions().setDisableTCCL(true).setEventLoopPoolSize(settings.eventLoops());
    var transport = new ConnectionLimitingTransport(settings.http().maxConnections());
    this.context =
        Vertx.builder().with(options).withTransport(transport).build().getOrCreateContext();
  }

  <T> T await(Function<Context, Future<T>> work) {
    Promise<T> result = Promise.promise();
    context.runOnContext(ignored -> succeededFuture(context).compose(work).onComplete(result));
    return result.future().await();
  }
}

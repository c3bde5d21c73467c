package io.tallygate.ops.admin;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Suppliers;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.metrics.Meters;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Answers Prometheus's scrapes. Anyone can scrape without a key, so overlapping scrapes share one
 * response, and only one set of queries to the stores runs at a time. Confined to one context.
 */
public final class MetricsEndpoint implements Endpoint {
  private static final String TEXT = "text/plain; version=0.0.4; charset=utf-8";

  /** After this, a scrape shows what the stores last said. */
  private static final Duration STORE_TIMEOUT = Duration.ofMillis(500);

  /** The JVM's metrics start at the first scrape, so that they cost nothing if nobody scrapes. */
  private static final Supplier<PrometheusMeterRegistry> WITH_JVM =
      Suppliers.memoize(MetricsEndpoint::addJvmMetrics);

  private final Vertx vertx;
  private final StatusGauges gauges;
  private Future<?> refreshing = succeededFuture();
  private Future<Response> scraping = succeededFuture();

  public MetricsEndpoint(Vertx vertx, StatusGauges gauges) {
    this.vertx = vertx;
    this.gauges = gauges;
  }

  @Override
  public Future<Response> handle(ApiRequest request) {
    if (scraping.isComplete()) {
      scraping =
          Timeouts.within(STORE_TIMEOUT, refresh())
              .transform(ended -> vertx.executeBlocking(() -> WITH_JVM.get().scrape(), false))
              .map(text -> Response.text(TEXT, text).uncacheable());
    }
    return scraping;
  }

  private Future<?> refresh() {
    gauges.refreshNodes();
    if (refreshing.isComplete()) {
      refreshing = gauges.refreshFromStores();
    }
    return refreshing;
  }

  private static PrometheusMeterRegistry addJvmMetrics() {
    List<MeterBinder> binders =
        List.of(
            new JvmMemoryMetrics(),
            new JvmGcMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics());
    binders.forEach(binder -> binder.bindTo(Meters.REGISTRY));
    return Meters.REGISTRY;
  }
}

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
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.metrics.Meters;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Answers scrapes. They need no key, so those that overlap share one answer, and the stores get one
 * round of questions at a time. Confined to one context.
 */
public final class MetricsRoute {
  private static final String TEXT = "text/plain; version=0.0.4; charset=utf-8";

  /** After this, a scrape shows what the stores last said. */
  private static final Duration WAIT_FOR_STORES = Duration.ofMillis(500);

  /** A gateway that nobody scrapes does not watch its JVM. */
  private static final Supplier<PrometheusMeterRegistry> WITH_JVM =
      Suppliers.memoize(MetricsRoute::watchJvm);

  private final Vertx vertx;
  private final StatusGauges gauges;
  private Future<?> refreshing = succeededFuture();
  private Future<Response> scraping = succeededFuture();

  public MetricsRoute(Vertx vertx, StatusGauges gauges) {
    this.vertx = vertx;
    this.gauges = gauges;
  }

  public void addTo(Routes routes) {
    routes.get("/metrics", this::scrape);
  }

  Future<Response> scrape(Call call) {
    if (scraping.isComplete()) {
      scraping =
          Deadline.within(WAIT_FOR_STORES, refresh())
              .transform(ended -> vertx.executeBlocking(() -> WITH_JVM.get().scrape(), false))
              .map(text -> Response.text(TEXT, text).uncacheable());
    }
    return scraping;
  }

  private Future<?> refresh() {
    gauges.noteNodes();
    if (refreshing.isComplete()) {
      refreshing = gauges.askStores();
    }
    return refreshing;
  }

  private static PrometheusMeterRegistry watchJvm() {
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

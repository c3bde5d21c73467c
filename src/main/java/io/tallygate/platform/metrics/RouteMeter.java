package io.tallygate.platform.metrics;

import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Times the requests of one route. It keeps the timer of each status, so that a request need not
 * search the registry. Confined to one event loop; the timers are shared by all.
 */
public final class RouteMeter {
  private static final String NAME = "tallygate.http.request";
  private static final int STATUSES = 600;
  private static final Duration[] BUCKETS =
      LongStream.of(500, 1000, 2500, 5000, 10_000, 25_000, 100_000, 250_000, 1_000_000, 5_000_000)
          .mapToObj(micros -> Duration.ofNanos(micros * 1000))
          .toArray(Duration[]::new);

  private final String listener;
  private final String route;
  private final @Nullable Timer[] byStatus = new Timer[STATUSES];

  /** {@code route} is a method and a pattern, and never a caller's path. */
  public RouteMeter(String listener, String route) {
    this.listener = listener;
    this.route = route;
  }

  public String route() {
    return route;
  }

  /** The timers of every route and status that has had a request. */
  public static Collection<Timer> timers() {
    return Meters.REGISTRY.find(NAME).timers();
  }

  /** Records a request that began at this {@link System#nanoTime}, and ends now. */
  public void record(int status, long startNanos) {
    Timer timer = byStatus[status];
    if (timer == null) {
      timer = register(status);
      byStatus[status] = timer;
    }
    timer.record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
  }

  private Timer register(int status) {
    return Timer.builder(NAME)
        .description("The time from a request's headers to its reply")
        .tags("listener", listener, "route", route, "status", Integer.toString(status))
        .serviceLevelObjectives(BUCKETS)
        .register(Meters.REGISTRY);
  }
}

package io.tallygate.ops.admin;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.replay.ReplayBufferBudget;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.ops.backlog.BacklogMonitor;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.platform.Version;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.Replica;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The gauges. Reading one never waits, because it holds the store's last answer. */
public final class StatusGauges {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final BacklogMonitor monitor;
  private final DeadLetterStore deadLetterStore;
  private final JobRunner jobs;
  private final RedisTopology topology;
  private final AtomicLong backlog = new AtomicLong();
  private final AtomicLong deadLetters = new AtomicLong();
  private final AtomicLong failedJobs = new AtomicLong();
  private final MultiGauge breakers =
      MultiGauge.builder("tallygate.redis.breaker.open")
          .description("1 while calls go past this Redis master")
          .register(Meters.REGISTRY);

  public StatusGauges(
      Database database,
      Replica replica,
      BacklogMonitor monitor,
      DeadLetterStore deadLetterStore,
      JobRunner jobs,
      ReplayBufferBudget replayBudget,
      RedisTopology topology,
      @Nullable RedisSettings redis) {
    this.monitor = monitor;
    this.deadLetterStore = deadLetterStore;
    this.jobs = jobs;
    this.topology = topology;
    Gauge.builder("tallygate.build.info", () -> 1)
        .description("Always 1, with the gateway's version as a label")
        .tag("version", Version.NUMBER)
        .register(Meters.REGISTRY);
    gauge("postgres.up", "1 while PostgreSQL answers", () -> database.isUp() ? 1 : 0);
    gauge("backlog.changes", "Changes of all gateways that PostgreSQL lacks", backlog::get);
    gauge(
        "backlog.age.seconds",
        "The age of the oldest change that this gateway keeps",
        () -> replayBudget.oldestAge().toMillis() / 1000.0);
    gauge("kept.changes", "Changes in this gateway's replay buffers", replayBudget::changes);
    gauge("dead.letters", "Changes that PostgreSQL refused", deadLetters::get);
    gauge("failed.jobs", "Jobs that failed in the last 24 hours", failedJobs::get);
    gauge(
        "workers.down",
        "Workers of Citus that do not answer",
        () -> database.workers().down().size());
    gauge("replica.up", "1 while PostgreSQL's replica is in use", () -> replica.isInUse() ? 1 : 0);
    if (redis != null) {
      gauge("redis.up", "1 while every partition can be reached", () -> topology.isUp() ? 1 : 0);
      gauge("backlog.limit.changes", "The backlog at which writes are refused", redis::maxBacklog);
    }
  }

  private static void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder("tallygate." + name, value).description(description).register(Meters.REGISTRY);
  }

  /** Redis's masters can change, so their series are registered anew for each scrape. */
  void refreshNodes() {
    var rows = new ArrayList<MultiGauge.Row<?>>();
    topology
        .nodesUp()
        .forEach(
            (node, up) ->
                rows.add(MultiGauge.Row.of(Tags.of("node", node.toString()), up ? 0 : 1)));
    breakers.register(rows, true);
  }

  Future<?> refreshFromStores() {
    return Timeouts.within(
        TIMEOUT,
        Future.join(
            monitor.count().onSuccess(backlog::set),
            deadLetterStore.count().onSuccess(deadLetters::set),
            jobs.countFailed().onSuccess(failedJobs::set)));
  }
}

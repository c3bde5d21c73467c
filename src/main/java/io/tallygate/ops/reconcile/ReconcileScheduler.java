package io.tallygate.ops.reconcile;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.ops.jobs.JobRunner;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Starts the daily reconcile. Every gateway tries, and only the first one succeeds. */
public record ReconcileScheduler(JobRunner jobs, LocalTime at) {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(20);

  /** A day's reconcile is skipped if no gateway could start it within this time. */
  private static final Duration GRACE = Duration.ofHours(1);

  public Future<Duration> step() {
    LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
    LocalDateTime today = now.with(at);
    LocalDateTime due = today.isAfter(now) ? today.minusDays(1) : today;
    return now.isBefore(due.plus(GRACE))
        ? jobs.startOnce(Reconciler.NAME, due.toLocalDate().toString())
            .otherwiseEmpty()
            .map(POLL_INTERVAL)
        : succeededFuture(POLL_INTERVAL);
  }
}

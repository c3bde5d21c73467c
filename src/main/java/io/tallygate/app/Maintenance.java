package io.tallygate.app;

import io.tallygate.counters.ReplayBufferBudget;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.counters.store.Ledger;
import io.tallygate.ops.backlog.BacklogMonitor;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.reconcile.ReconcileScheduler;
import io.tallygate.ops.reconcile.Reconciler;
import io.tallygate.ops.retention.Purger;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Everything that a gateway does in the background besides draining. Confined to one context. */
public final class Maintenance {
  private static final Duration EPOCH_CHECK_INTERVAL = Duration.ofSeconds(2);

  private final JobRunner jobs;
  private final BacklogMonitor backlog;
  private final List<BackgroundLoop> loops = new ArrayList<>();

  /**
   * What other packages want done.
   *
   * @param purges each deletes up to $1 old rows, and says whether there may be more
   * @param steps each is run as a {@link BackgroundLoop}
   */
  public record Chores(
      List<SqlStatement> purges, List<Supplier<Future<Duration>>> steps, List<JobHandler> jobs) {}

  public Maintenance(
      Context context,
      Ledger ledger,
      CacheScanner scanner,
      ReplayBufferBudget replayBudget,
      Optional<LocalTime> reconcileAt,
      Chores chores) {
    var kinds = new ArrayList<>(chores.jobs());
    kinds.add(new Reconciler(ledger, scanner));
    this.jobs = new JobRunner(context, ledger.database(), kinds);
    this.backlog =
        new BacklogMonitor(context, ledger.database(), scanner, replayBudget, ledger.journal());
    loops.add(
        new BackgroundLoop(context, new Purger(ledger.database(), scanner, chores.purges())::step));
    chores.steps().forEach(step -> loops.add(new BackgroundLoop(context, step)));
    loops.add(
        new BackgroundLoop(
            context,
            () -> ledger.epochs().abandonOverdue().otherwiseEmpty().map(EPOCH_CHECK_INTERVAL)));
    reconcileAt.ifPresent(
        at -> loops.add(new BackgroundLoop(context, new ReconcileScheduler(jobs, at)::step)));
  }

  public JobRunner jobs() {
    return jobs;
  }

  public BacklogMonitor backlog() {
    return backlog;
  }

  public Future<?> start() {
    loops.forEach(BackgroundLoop::wake);
    return backlog.start();
  }

  /** Does not wait for steps under way: each is safe to cut off. */
  public Future<?> stop() {
    loops.forEach(BackgroundLoop::stop);
    jobs.stop();
    return backlog.stop();
  }
}

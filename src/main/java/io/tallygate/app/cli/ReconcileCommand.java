package io.tallygate.app.cli;

import static io.vertx.core.Future.failedFuture;

import io.tallygate.app.Stores;
import io.tallygate.config.Settings;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.reconcile.Reconciler;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Polling;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Starts a reconcile job, and waits for it. This process shares the steps with any gateways. */
@Command(name = "reconcile", description = "Checks and repairs every count, and exits.")
final class ReconcileCommand implements Callable<Integer> {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  @Override
  public Integer call() {
    Settings settings = Settings.load(System.getenv());
    var runner = new VertxRunner(settings);
    Stores stores = runner.await(context -> Stores.require(context.owner(), settings));
    Job job = runner.await(context -> run(context, stores));
    job.progress().forEach((name, count) -> System.out.println(name + " " + count));
    if (job.error() != null) {
      throw new UnavailableException("The reconcile failed: " + job.error());
    }
    return 0;
  }

  private static Future<Job> run(Context context, Stores stores) {
    var reconciler = new Reconciler(stores.database(), new CacheInspector(stores.topology()));
    var jobs = new JobRunner(context, stores.database(), List.of(reconciler));
    return jobs.start(Reconciler.NAME, "", null)
        .compose(id -> awaitEnd(context.owner(), stores, jobs, id));
  }

  /** The number of partitions may change meanwhile, so each poll reads that too. */
  private static Future<Job> awaitEnd(Vertx vertx, Stores stores, JobRunner jobs, UUID id) {
    String fault = "Cannot read the state of job " + id + ": ";
    return Polling.every(
            vertx,
            POLL_INTERVAL,
            () -> stores.readPartitions().compose(read -> jobs.find(id)).map(Optional::orElseThrow),
            job -> !job.isRunning())
        .recover(
            cause -> failedFuture(new UnavailableException(fault + OutageLog.describe(cause))));
  }
}

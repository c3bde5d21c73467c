package io.tallygate.app.cli;

import io.tallygate.app.Stores;
import io.tallygate.config.Settings;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.reconcile.Reconciler;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.OutageLog;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Starts a reconcile job and helps with its steps, beside any gateways, until it has ended. */
@Command(name = "reconcile", description = "Checks and repairs every count, and exits.")
final class ReconcileCommand implements Callable<Integer> {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(200);

  @Override
  public Integer call() {
    Settings settings = Settings.load(System.getenv());
    Job job =
        new VertxRunner(settings)
            .await(
                context ->
                    Stores.require(context.owner(), settings)
                        .compose(stores -> run(context, stores)));
    job.progress().forEach((name, figure) -> System.out.println(name + " " + figure));
    if (job.error() != null) {
      throw new UnavailableException("The reconcile failed: " + job.error());
    }
    return 0;
  }

  private static Future<Job> run(Context context, Stores stores) {
    var reconciler = new Reconciler(stores.database(), new CacheScanner(stores.topology()));
    var jobs = new JobRunner(context, stores.database(), List.of(reconciler));
    return jobs.start(Reconciler.NAME, "").compose(id -> ended(context.owner(), jobs, id));
  }

  private static Future<Job> ended(Vertx vertx, JobRunner jobs, UUID id) {
    Promise<Job> ended = Promise.promise();
    vertx.setPeriodic(
        LOOK_INTERVAL.toMillis(),
        timer ->
            jobs.find(id)
                .onSuccess(
                    found -> found.filter(job -> !job.isRunning()).ifPresent(ended::tryComplete))
                .onFailure(
                    cause ->
                        ended.tryFail(
                            new UnavailableException(
                                "Lost sight of job " + id + ": " + OutageLog.describe(cause)))));
    return ended.future();
  }
}

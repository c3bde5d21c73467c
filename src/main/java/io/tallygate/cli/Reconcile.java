package io.tallygate.cli;

import io.tallygate.cache.Survey;
import io.tallygate.gateway.Stores;
import io.tallygate.settings.Settings;
import io.tallygate.support.Outage;
import io.tallygate.support.Unavailable;
import io.tallygate.upkeep.Job;
import io.tallygate.upkeep.Jobs;
import io.tallygate.upkeep.Reconciler;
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
final class Reconcile implements Callable<Integer> {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(200);

  @Override
  public Integer call() {
    Settings settings = Settings.load(System.getenv());
    Job job =
        new Loop(settings)
            .await(
                context ->
                    Stores.require(context.owner(), settings)
                        .compose(stores -> run(context, stores)));
    job.progress().forEach((name, figure) -> System.out.println(name + " " + figure));
    if (job.error() != null) {
      throw new Unavailable("The reconcile failed: " + job.error());
    }
    return 0;
  }

  private static Future<Job> run(Context context, Stores stores) {
    var reconciler = new Reconciler(stores.ledger(), new Survey(stores.topology()));
    var jobs = new Jobs(context, stores.ledger().database(), List.of(reconciler));
    return jobs.start(Reconciler.NAME, "").compose(id -> ended(context.owner(), jobs, id));
  }

  private static Future<Job> ended(Vertx vertx, Jobs jobs, UUID id) {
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
                            new Unavailable(
                                "Lost sight of job " + id + ": " + Outage.describe(cause)))));
    return ended.future();
  }
}

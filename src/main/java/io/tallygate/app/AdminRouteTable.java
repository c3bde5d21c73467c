package io.tallygate.app;

import io.tallygate.api.ListRoutes;
import io.tallygate.api.ReadRoutes;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.app.CounterBackend.Counters;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.features.comments.AuthorRoutes;
import io.tallygate.features.history.HistoryRoutes;
import io.tallygate.features.rankings.RankingRoutes;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.admin.AdminGuard;
import io.tallygate.ops.admin.DeadLetterRoutes;
import io.tallygate.ops.admin.JobRoutes;
import io.tallygate.ops.admin.MetricsEndpoint;
import io.tallygate.ops.admin.ShardRoutes;
import io.tallygate.ops.admin.StatusGauges;
import io.tallygate.ops.admin.StatusRoutes;
import io.tallygate.ops.console.ConsoleAssets;
import io.tallygate.ops.console.ConsoleRoutes;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.summary.DailySummaryRoutes;
import io.tallygate.ops.users.UserRoutes;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.vertx.core.Context;

/** The routes that operators, probes and the console call. */
record AdminRouteTable(Components shared, Context context) {
  Routes build() {
    DeadLetterStore deadLetters = shared.stores.deadLetters();
    JobRunner jobs = shared.maintenance.jobs();
    TypeRegistry types = shared.settings.types();
    ReplicaReadQueue reads = shared.readQueueOn(context);

    Routes routes =
        new Routes()
            .get("/health/live", shared.health::live)
            .get("/health/ready", shared.health::ready)
            .get("/metrics", new MetricsEndpoint(context.owner(), gauges(deadLetters)));
    ConsoleAssets.addTo(routes, context.owner());

    Routes guarded = routes.behind(new AdminGuard(shared.live, shared.open)::guard);
    new StatusRoutes(shared.health, shared.maintenance.backlog(), deadLetters, shared.sharder)
        .addTo(guarded);
    new JobRoutes(jobs).addTo(guarded);
    new UserRoutes(context.owner(), shared.bans, jobs, reads, types.userType()).addTo(guarded);
    shared.targetRoutesOn(context).addAdminTo(guarded);
    new ShardRoutes(shared.validator, shared.sharder.resharder()).addTo(guarded);
    new DeadLetterRoutes(deadLetters, types).addTo(guarded);
    new DailySummaryRoutes(shared.stores.database()).addTo(guarded);
    addConsoleTo(guarded, reads);
    return routes;
  }

  private StatusGauges gauges(DeadLetterStore deadLetters) {
    return new StatusGauges(
        shared.stores.database(),
        shared.replica,
        shared.maintenance.backlog(),
        deadLetters,
        shared.maintenance.jobs(),
        shared.replayBudget,
        shared.stores.topology(),
        shared.settings.redis());
  }

  private void addConsoleTo(Routes guarded, ReplicaReadQueue reads) {
    RequestValidator validator = shared.validator;
    Counters counters = shared.backend.countersOn(context);
    CounterReader reader = counters.reader();
    var visibility = new TargetVisibility(validator, reader, reads.primary());
    new ConsoleRoutes(validator, counters.writer(), shared.open)
        .addTo(
            guarded,
            new ReadRoutes(validator, reader),
            new ListRoutes(validator, visibility, reads),
            new RankingRoutes(validator, shared.rankings, reader),
            new AuthorRoutes(validator, reader, reads.primary()),
            new HistoryRoutes(validator, visibility, reads, shared.settings.historyZone()));
  }
}

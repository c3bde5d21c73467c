package io.tallygate.ops.admin;

import com.google.common.net.HostAndPort;
import io.tallygate.app.Maintenance;
import io.tallygate.config.HttpSettings;
import io.tallygate.config.Secret;
import io.tallygate.counters.sharding.AutoSharder;
import io.tallygate.counters.store.Ledger;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.console.ConsoleRoutes;
import io.tallygate.ops.summary.SummaryRoutes;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.http.ApiKeys;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.Listener;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The admin listener and its routes. */
public final class AdminServer {
  /** An admin route needs PostgreSQL, and must not hang with it. */
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(10);

  private final ApiKeys keys;
  private final boolean open;

  /** If {@code open}, a caller with no credentials is an admin, which suits only {@code dev}. */
  public AdminServer(Supplier<List<Secret>> adminKeys, boolean open) {
    this.keys = new ApiKeys(adminKeys);
    this.open = open;
  }

  /** What stands behind the routes. */
  public record Parts(
      HealthCheck health,
      StatusGauges gauges,
      Ledger ledger,
      Maintenance upkeep,
      TypeRegistry model,
      AutoSharder balancer,
      ConsoleRoutes console) {}

  public Future<Listener> listen(Vertx vertx, HostAndPort address, Parts parts) {
    Ledger ledger = parts.ledger();
    Maintenance maintenance = parts.upkeep();
    var status =
        new StatusRoutes(
            parts.health(), maintenance.backlog(), ledger.deadLetters(), parts.balancer());
    var shards = new ShardRoutes(parts.balancer().resharder(), parts.model());
    var jobs = new JobRoutes(maintenance.jobs());
    var letters = new DeadLetterRoutes(ledger.deadLetters(), parts.model());
    var routes =
        new Routes()
            .get("/health/live", parts.health()::live)
            .get("/health/ready", parts.health()::ready)
            .get("/metrics", new MetricsRoute(vertx, parts.gauges())::scrape)
            .get("/admin/summaries", guarded(new SummaryRoutes(ledger.database())::latest))
            .get("/admin/jobs", guarded(jobs::latest))
            .get("/admin/status", guarded(status::status))
            .post("/admin/reconcile", guarded(jobs::reconcile))
            .delete("/admin/users/{user}", guarded(jobs::erase))
            .get("/admin/jobs/{job}", guarded(jobs::show))
            .get("/admin/targets/{type}/{id}/shards", guarded(shards::show))
            .put("/admin/targets/{type}/{id}/shards", guarded(shards::set))
            .get("/admin/dead-letters", guarded(letters::page))
            .post("/admin/dead-letters/replay", guarded(letters::replay));
    parts.console().addTo(routes, this::guarded);
    return Listener.listen(vertx, "admin", address, routes, HttpSettings.PLAIN);
  }

  private Endpoint guarded(Endpoint endpoint) {
    return call -> {
      String credential = call.bearer();
      if (credential == null ? !open : !keys.contains(credential)) {
        throw ProblemException.unauthorized(
            "This route needs an admin key as the bearer credential.");
      }
      if (credential == null) {
        CsrfGuard.require(call);
      }
      return Deadline.within(ANSWER_LIMIT, endpoint.answer(call)).otherwise(AdminServer::explain);
    };
  }

  private static Response explain(Throwable failure) {
    return Response.problem(
        failure instanceof ProblemException refused
            ? refused.problem()
            : Problem.unavailable("A store did not answer: " + OutageLog.describe(failure) + "."));
  }
}

package io.tallygate.ops.admin;

import static io.tallygate.api.auth.Authenticator.keyOf;
import static io.tallygate.model.ProblemException.forbidden;
import static io.tallygate.model.ProblemException.notFound;
import static io.tallygate.model.ProblemException.quote;

import com.google.common.collect.Lists;
import io.tallygate.config.NamedKey;
import io.tallygate.config.Right;
import io.tallygate.ops.jobs.JobJson;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.reconcile.Reconciler;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.UUID;

/** Shows jobs, and starts a reconcile. */
public record JobRoutes(JobRunner jobs) {

  public void addTo(Routes routes) {
    routes
        .get("/admin/jobs", this::latest)
        .get("/admin/jobs/{job}", this::show)
        .post("/admin/reconcile", this::reconcile);
  }

  private Future<Response> latest(ApiRequest request) {
    return jobs.latest(PageRequest.of(request.query()).limit())
        .map(found -> PageRequest.response(Lists.transform(found, JobJson::of), null));
  }

  private Future<Response> reconcile(ApiRequest request) {
    return jobs.start(Reconciler.NAME, "", keyOf(request).name())
        .compose(id -> JobJson.accepted(jobs, id));
  }

  private Future<Response> show(ApiRequest request) {
    String text = request.path("job");
    var unknown = notFound("unknown_job", "There is no job " + quote(text) + ".");
    UUID id;
    try {
      id = UUID.fromString(text);
    } catch (IllegalArgumentException e) {
      throw unknown;
    }
    NamedKey key = keyOf(request);
    return jobs.find(id)
        .map(
            found -> {
              if (!key.may(Right.MONITOR)
                  && found.filter(job -> key.name().equals(job.startedBy())).isEmpty()) {
                throw forbidden(
                    "The key " + key.name() + " may follow only the jobs that it started.");
              }
              return Response.json(JobJson.of(found.orElseThrow(() -> unknown)));
            });
  }
}

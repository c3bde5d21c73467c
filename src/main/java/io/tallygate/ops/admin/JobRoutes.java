package io.tallygate.ops.admin;

import static io.tallygate.model.ProblemException.notFound;
import static io.tallygate.model.ProblemException.quote;

import com.google.common.collect.Lists;
import io.tallygate.ops.erasure.EraseRequest;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.reconcile.Reconciler;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Starts jobs, and shows them. */
public record JobRoutes(Vertx vertx, JobRunner jobs) {
  public void addTo(Routes routes) {
    routes
        .get("/admin/jobs", this::latest)
        .get("/admin/jobs/{job}", this::show)
        .post("/admin/reconcile", this::reconcile)
        .delete("/admin/users/{user}", this::erase);
  }

  private Future<Response> latest(ApiRequest request) {
    return jobs.latest(PageRequest.of(request.query()).limit())
        .map(found -> PageRequest.response(Lists.transform(found, JobRoutes::toJson), null));
  }

  private Future<Response> reconcile(ApiRequest request) {
    return jobs.start(Reconciler.NAME, "").compose(this::accepted);
  }

  private Future<Response> erase(ApiRequest request) {
    return EraseRequest.start(vertx, jobs, request.pathId("user")).compose(this::accepted);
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
    return jobs.find(id).map(job -> Response.json(toJson(job.orElseThrow(() -> unknown))));
  }

  private Future<Response> accepted(UUID id) {
    return jobs.find(id)
        .map(job -> Response.json(toJson(job.orElseThrow())).withStatus(202))
        .map(response -> response.withHeader("Location", "/admin/jobs/" + id));
  }

  /** Each kind of job has its own progress counters, so the fields cannot be those of a record. */
  private static Map<String, @Nullable Object> toJson(Job job) {
    var json = new LinkedHashMap<String, @Nullable Object>();
    json.put("id", job.id());
    json.put("kind", job.kind());
    json.put("state", job.state());
    json.putAll(job.progress());
    json.put("startedAt", job.startedAt());
    json.put("endedAt", job.endedAt());
    json.put("error", job.error());
    return json;
  }
}

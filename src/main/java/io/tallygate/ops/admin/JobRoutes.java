package io.tallygate.ops.admin;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import io.tallygate.ops.erasure.EraseRequest;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.reconcile.Reconciler;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.http.Page;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Objects;
import java.util.UUID;

/** Starts jobs, and shows them. */
public final class JobRoutes {
  private final JobRunner jobs;

  public JobRoutes(JobRunner jobs) {
    this.jobs = jobs;
  }

  public void addTo(Routes routes) {
    routes
        .get("/admin/jobs", this::latest)
        .get("/admin/jobs/{job}", this::show)
        .post("/admin/reconcile", this::reconcile)
        .delete("/admin/users/{user}", this::erase);
  }

  Future<Response> reconcile(Call call) {
    return jobs.start(Reconciler.NAME, "").compose(this::accepted);
  }

  Future<Response> latest(Call call) {
    return jobs.latest(Page.requestedBy(call.query()).limit())
        .map(found -> Page.response(found.stream().map(JobRoutes::json).toList(), null));
  }

  Future<Response> erase(Call call) {
    String user = Ids.check("user", call.path("user"));
    return EraseRequest.start(requireNonNull(Vertx.currentContext()).owner(), jobs, user)
        .compose(this::accepted);
  }

  Future<Response> show(Call call) {
    String id = call.path("job");
    return jobs.find(parse(id)).map(job -> Response.json(json(job.orElseThrow(() -> unknown(id)))));
  }

  private Future<Response> accepted(UUID id) {
    return jobs.find(id)
        .map(
            job ->
                Response.json(202, json(job.orElseThrow()))
                    .withHeader("Location", "/admin/jobs/" + id));
  }

  private static UUID parse(String id) {
    try {
      return UUID.fromString(id);
    } catch (IllegalArgumentException e) {
      throw unknown(id);
    }
  }

  private static ProblemException unknown(String id) {
    return ProblemException.of(
        404, "unknown_job", "There is no job " + ProblemException.quote(id) + ".");
  }

  private static JsonWriter json(Job job) {
    return json -> {
      json.writeStartObject();
      json.writeStringField("id", job.id().toString());
      json.writeStringField("kind", job.kind());
      json.writeStringField("state", job.state());
      for (var figure : job.progress().entrySet()) {
        json.writeNumberField(figure.getKey(), figure.getValue());
      }
      json.writeStringField("startedAt", job.startedAt().toString());
      json.writeStringField("endedAt", Objects.toString(job.endedAt(), null));
      json.writeStringField("error", job.error());
      json.writeEndObject();
    };
  }
}

package io.tallygate.ops.jobs;

import io.tallygate.platform.http.Response;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Shows a job to an admin. */
public final class JobJson {
  private JobJson() {}

  /** The response to a request that has started the job. */
  public static Future<Response> accepted(JobRunner jobs, UUID id) {
    return jobs.find(id)
        .map(job -> Response.json(of(job.orElseThrow())).withStatus(202))
        .map(response -> response.withHeader("Location", "/admin/jobs/" + id));
  }

  /** Each kind of job has its own progress counters, so the fields cannot be those of a record. */
  public static Map<String, @Nullable Object> of(Job job) {
    var json = new LinkedHashMap<String, @Nullable Object>();
    json.put("id", job.id());
    json.put("kind", job.kind());
    json.put("state", job.state());
    json.putAll(job.progress());
    json.put("startedBy", job.startedBy());
    json.put("startedAt", job.startedAt());
    json.put("endedAt", job.endedAt());
    json.put("error", job.error());
    return json;
  }
}

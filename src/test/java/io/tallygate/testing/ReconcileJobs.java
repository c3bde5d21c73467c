package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.time.Duration;

/** Runs reconcile jobs through the admin listener. */
public final class ReconcileJobs {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private ReconcileJobs() {}

  /** Returns the job once it is done. */
  public static JsonObject run(Client client) {
    return awaitDone(client, start(client));
  }

  /** Returns the job's path. */
  public static String start(Client client) {
    var reply = client.admin("POST", "/admin/reconcile");
    assertThat(reply.status()).as(reply.text()).isEqualTo(202);
    return reply.headers().get("Location");
  }

  public static JsonObject awaitDone(Client client, String path) {
    Waiting.until(
        "the job has ended",
        TIMEOUT,
        () -> !"running".equals(client.admin("GET", path).body().getString("state")));
    var job = client.admin("GET", path).body();
    assertThat(job.getString("state")).as("%s", job).isEqualTo("done");
    return job;
  }
}

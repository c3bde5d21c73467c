package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** Calls that set up a test, and must succeed. */
public final class Calls {
  private Calls() {}

  /** Changes a target's metadata, given as names and values. */
  public static JsonObject mark(Client client, String id, @Nullable Object... fields) {
    var body = new JsonObject();
    for (int i = 0; i < fields.length; i += 2) {
      body.put((String) fields[i], fields[i + 1]);
    }
    Reply reply = client.call("PATCH", client.target(id) + "/metadata", body);
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return reply.body();
  }

  /** Returns the comment's id. */
  public static String say(Client client, String id, String user, @Nullable String parent) {
    Reply reply =
        client
            .withQuery("user", user)
            .call(
                "POST",
                client.target(id) + "/comments",
                JsonObject.of("text", "by " + user, "parent", parent));
    assertThat(reply.status()).as(reply.text()).isEqualTo(201);
    return reply.body().getString("id");
  }

  /** Starts a job, and returns it once it is done. */
  public static JsonObject runJob(
      Client client, String method, String path, @Nullable String into) {
    Reply reply = client.admin(method, path, into == null ? null : JsonObject.of("into", into));
    assertThat(reply.status()).as(reply.text()).isEqualTo(202);
    return ReconcileJobs.awaitDone(client, reply.headers().get("Location"));
  }
}

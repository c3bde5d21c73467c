package io.tallygate.bench;

import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;

/** Gives posts their owners, as an app's backend would. */
final class Owners {
  private static final int POSTS_PER_OWNER = 50;
  private static final int CONNECTIONS = 32;
  private static final int POSTS_PER_STEP = 10_000;

  private Owners() {}

  /** Stores an owner and the state {@code open} for the posts whose ids are 1 to this number. */
  static void assign(MeasuredGateway tallygate, int posts) {
    int owners = Math.max(1, posts / POSTS_PER_OWNER);
    for (int done = 0; done < posts; done += POSTS_PER_STEP) {
      assign(tallygate.client(), done + 1, Math.min(posts, done + POSTS_PER_STEP), owners);
    }
    var sql = tallygate.postgres().sql();
    ExpectedTotal.exactly(posts).check(sql.number("SELECT count(owner) FROM tallygate.targets"));
    // Otherwise the server would catch up on this during a timed run.
    sql.run("VACUUM (ANALYZE) tallygate.target_rows");
  }

  private static void assign(Client client, int first, int last, int owners) {
    Concurrently.run(
        CONNECTIONS,
        connection -> {
          for (int post = first + connection; post <= last; post += CONNECTIONS) {
            var metadata = JsonObject.of("state", "open", "owner", "creator-" + post % owners);
            Reply reply = client.call("PATCH", client.target("" + post) + "/metadata", metadata);
            if (reply.status() != 200) {
              throw new BenchException("An owner was not set: " + reply.text());
            }
          }
          return connection;
        });
  }
}

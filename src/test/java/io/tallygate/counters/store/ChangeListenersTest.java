package io.tallygate.counters.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import io.vertx.core.json.JsonObject;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is recorded while gateways disagree on {@code events} and {@code trending}. */
@Tag("slow")
class ChangeListenersTest {
  private static final String CONFIG =
      """
      types:
        post:
          like: { kind: reaction, events: %1$s, trending: %1$s }
          tip:  { kind: exact, events: %1$s }
      """;

  /** The gateway with the new settings has no Redis, so the other one drains everything. */
  @Test
  void anOptionIsOnWhileAnyGatewayHasIt() {
    var sql = new Sql(TestServers.newDatabase());
    try (var old = GatewayProcess.of(sql.url(), TestServers.newRedis());
        var renewed = GatewayProcess.of(sql.url(), null)) {
      renewed.config(CONFIG.formatted(true)).start();
      Client client = old.config(CONFIG.formatted(false)).start().client().durable();

      BulkLikes.byFans(client, "rolled", 0, 20);
      client.add("rolled", "tip", 3, "k");

      assertThat(renewed.client().call("GET", "/v1/events").items()).hasSize(21);
      assertThat(renewed.client().call("GET", "/v1/trending/post/like").items())
          .containsExactly(JsonObject.of("id", "rolled", "count", 20));

      renewed.terminate();
      client.react("rolled", "like", "afterwards");
      assertThat(client.call("GET", "/v1/events").items()).hasSize(21);
    }
  }
}

package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Reply;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Batches at a gateway that has to refuse every change. */
@Tag("slow")
class OverloadTest {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  @Test
  void largeBatchesAreRefusedUnparsedUntilChangesAreServedAgain() {
    try (var postgres = TestPostgres.start();
        var gateway = GatewayProcess.of(postgres.url(), null).config("eventLoops: 1").start()) {
      Client client = gateway.client();
      JsonObject view = client.change("add", "1", "view");
      String full = JsonObject.of("changes", Collections.nCopies(500, view)).encode();
      String malformed = full.substring(1);
      assertThat(send(client, malformed).code()).isEqualTo("invalid_json");
      postgres.crash();

      Waiting.until(
          "a batch is refused before its JSON is found to be wrong",
          LIMIT,
          () ->
              Concurrently.run(
                      32, n -> isShed(send(client, n % 4 == 3 ? malformed : full)) && n % 4 == 3)
                  .contains(true));
      assertThat(client.changes(List.of(view)).results().get(0).getInteger("status"))
          .isEqualTo(503);

      postgres.restart();
      Waiting.until("it serves again", LIMIT, () -> client.add("1", "view", 1).status() == 200);
      for (int n = 0; n < 20; n++) {
        assertThat(send(client, full).results()).allMatch(r -> r.getInteger("status") == 200);
      }
    }
  }

  private static boolean isShed(Reply reply) {
    return reply.status() == 503
        && reply.text().contains("not looked at")
        && reply.headers().contains("Retry-After");
  }

  private static Reply send(Client client, String body) {
    return client.call("POST", "/v1/changes", body);
  }
}

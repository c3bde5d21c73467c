package io.tallygate.api;

import static io.tallygate.api.SharedGateway.SERVICE;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.api.AccessTable.Row;
import io.tallygate.api.AccessTable.Who;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Spoils the requests of {@link AccessTable}, which has every route. {@code -Dseed=} varies them.
 */
@Tag("slow")
class FuzzTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int ATTEMPTS = Integer.getInteger("attempts", 2500);

  @Test
  void noRequestIsAFaultAndARefusedOneChangesNothing() {
    var mutations = new Mutations(new Random(SEED));
    var rows = AccessTable.rows();
    var clients = Stream.of(Who.values()).collect(toMap(who -> who, AccessTable::client));
    var statuses = new HashSet<Integer>();
    var before = counts();
    for (int n = 0; n < ATTEMPTS; n++) {
      Row row = mutations.pick(rows);
      var attempt = mutations.of(row);
      var fit = row.admin() ? Who.ADMIN : Who.SERVICE;
      var reply =
          attempt.send(
              clients.get(mutations.oneIn(3) ? mutations.pick(List.of(Who.values())) : fit));
      var story = "seed %d: %s got %s".formatted(SEED, attempt, reply.text());
      statuses.add(reply.status());

      assertThat(reply.status()).as(story).isBetween(200, 499);
      // The OpenAPI document has examples of faults.
      if (!reply.text().startsWith("{\"openapi\"")) {
        assertThat(reply.text()).as(story).doesNotContain("\"status\":5");
      }
      if (!attempt.method().equals("GET")) {
        var after = counts();
        if (isRefusal(reply)) {
          assertThat(after).as(story).isEqualTo(before);
        }
        before = after;
      }
    }
    assertThat(statuses).contains(200, 400, 401, 403, 404, 405, 422);
    assertThat(SharedGateway.PROCESS.log()).doesNotContain(" ERROR ");
  }

  /** A batch here has one change, which can be refused inside a 200. */
  private static boolean isRefusal(Reply reply) {
    return reply.status() >= 400 || reply.text().startsWith("{\"results\":[{\"status\":4");
  }

  /** Reads the target of the table, and those that a spoiled id could be mistaken for. */
  private static List<JsonObject> counts() {
    var ids = List.of("ada", "0", "1", "null", "%", "?", "\uFFFD", "a".repeat(200));
    return SERVICE.feed(ids, null).items().stream()
        .map(item -> item.getJsonObject("counts"))
        .toList();
  }
}

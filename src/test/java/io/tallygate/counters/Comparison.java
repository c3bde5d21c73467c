package io.tallygate.counters;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.tallygate.counters.Oracle.Result;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.vertx.core.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends each request to some gateways, and fails unless all of them answer as the oracle does. */
record Comparison(Oracle oracle) {
  private static final int FULL_BATCH = 500;

  /** A gateway, with the name that failures call it by. */
  record Side(String name, Client client) {}

  /** The sides must not share stores. */
  void write(JsonObject change, List<Side> sides) {
    Result expected = oracle.apply(change);
    for (Side side : sides) {
      Reply reply = send(side.client(), change);
      assertThat(Result.of(reply.status(), reply.body()))
          .as("%s: %s", side.name(), change)
          .isEqualTo(expected);
    }
  }

  void writeAll(List<JsonObject> changes, List<Side> sides) {
    for (var batch : Lists.partition(changes, FULL_BATCH)) {
      var expected = batch.stream().map(oracle::apply).toList();
      for (Side side : sides) {
        var results = side.client().changes(batch).results();
        assertThat(results.size()).as(side.name()).isEqualTo(batch.size());
        for (int i = 0; i < batch.size(); i++) {
          assertThat(result(results.get(i)))
              .as("%s: change %d of a batch, %s", side.name(), i, batch.get(i))
              .isEqualTo(expected.get(i));
        }
      }
    }
  }

  void read(String type, String id, @Nullable String user, List<Side> sides) {
    for (Side side : sides) {
      assertThat(side.client().withType(type).read(id, user).body())
          .as("%s: read as %s", side.name(), user)
          .isEqualTo(oracle.show(type, id, user));
    }
  }

  void feed(String type, List<String> ids, @Nullable String user, List<Side> sides) {
    for (Side side : sides) {
      assertThat(side.client().withType(type).feed(ids, user).items())
          .as("%s: feed as %s", side.name(), user)
          .isEqualTo(oracle.feed(type, ids, user));
    }
  }

  /** Compares the public view of counts. */
  void stored(String type, String id, Sql sql) {
    var stored = new JsonObject();
    var expected = oracle.show(type, id, null).getJsonObject("counts");
    expected.fieldNames().forEach(counter -> stored.put(counter, sql.count(type, id, counter)));
    assertThat(stored).as("stored counts of %s %s", type, id).isEqualTo(expected);
  }

  private static Result result(JsonObject item) {
    var body = item.getJsonObject("target", item.getJsonObject("problem"));
    return Result.of(item.getInteger("status"), body);
  }

  private static Reply send(Client gateway, JsonObject change) {
    var client = gateway.withType(change.getString("type")).withQuery("at", change.getLong("at"));
    var id = change.getString("id");
    var counter = change.getString("counter");
    var user = change.getString("user");
    return switch (change.getString("op")) {
      case "react" -> client.react(id, counter, user);
      case "unreact" -> client.unreact(id, counter, user);
      default ->
          client
              .withQuery("user", user)
              .withHeader("Idempotency-Key", change.getString("key"))
              .add(id, counter, change.getLong("delta"));
    };
  }
}

package io.tallygate.features.events;

import static io.tallygate.testing.AllKindsFixture.FIRST;
import static io.tallygate.testing.AllKindsFixture.SECOND;
import static io.tallygate.testing.AllKindsFixture.SQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.platform.http.PageRequest;
import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.OpenApiValidator;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EventsTest {
  /** Follows the feed, and keeps what concerns one target as "counter user delta". */
  private static final class Poller {
    final Client client;
    final String target;
    @Nullable String cursor;

    Poller(Client client, String target) {
      this.client = client;
      this.target = target;
    }

    Reply ask() {
      return OpenApiValidator.check(
          client.withQuery("cursor", cursor).call("GET", "/v1/events?limit=200"));
    }

    List<String> catchUp() {
      var seen = new ArrayList<String>();
      for (Reply page = ask(); ; page = ask()) {
        cursor = page.body().getString("next");
        if (page.items().isEmpty()) {
          return seen;
        }
        page.items().stream()
            .filter(event -> event.getString("id").equals(target))
            .forEach(
                event ->
                    seen.add(
                        event.getString("counter")
                            + " "
                            + event.getString("user")
                            + " "
                            + event.getLong("delta")));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("io.tallygate.testing.AllKindsFixture#withAndWithoutRedis")
  void eachStoredChangeOfAFollowedCounterIsAnEvent(Client client) {
    Client durable = client.durable();
    durable.react("followed", "like", "ada");
    durable.react("followed", "like", "ada");
    durable.react("followed", "collect", "ada");
    durable.react("followed", "dislike", "ada");
    durable.add("followed", "tip", 5, "k");
    durable.add("followed", "tip", 5, "k");
    var comment =
        client.call(
            "POST", client.target("followed") + "/comments?user=bo", JsonObject.of("text", "hi"));
    client.call("DELETE", comment.headers().get("Location"));

    assertThat(new Poller(client, "followed").catchUp())
        .containsExactly(
            "like ada 1",
            "like ada -1",
            "dislike ada 1",
            "tip null 5",
            "comment bo 1",
            "comment bo -1");
  }

  @Test
  void anEventThatCommitsLateIsNotSkipped() throws SQLException {
    var poller = new Poller(SECOND, "late");
    try (var slow = SQL.connect();
        var statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute(
          """
          INSERT INTO tallygate.unpublished_events (counter, target, user_id, delta, at)
          SELECT id, 'late', 'slow', 1, 0 FROM tallygate.counters WHERE name = 'tip'
          """);
      FIRST.withQuery("user", "quick").add("late", "tip", 1, "k");
      assertThat(poller.catchUp()).containsExactly("tip quick 1");
      slow.commit();
    }

    assertThat(poller.catchUp()).containsExactly("tip slow 1");
  }

  @Test
  void pollersBesideWritersSeeEachEventOnce() {
    int writes = 400;
    var writers =
        Concurrently.start(
            8,
            thread ->
                IntStream.range(0, writes / 8)
                    .mapToObj(
                        n ->
                            AllKindsFixture.either(n)
                                .withQuery("user", thread + "-" + n)
                                .add("crowd", "tip", 1, "k")
                                .status())
                    .toList());

    var seen =
        Concurrently.run(
            3,
            number -> {
              var poller = new Poller(AllKindsFixture.either(number), "crowd");
              var all = new ArrayList<String>();
              while (!writers.isDone()) {
                all.addAll(poller.catchUp());
              }
              all.addAll(poller.catchUp());
              return all;
            });

    assertThat(writers.join()).allSatisfy(statuses -> assertThat(statuses).containsOnly(200));
    assertThat(seen.get(0)).hasSize(writes).doesNotHaveDuplicates();
    assertThat(seen).containsOnly(seen.get(0));
  }

  @Test
  void aCursorThatCouldSkipEventsIsRefused() {
    var poller = new Poller(FIRST, "");
    poller.cursor = PageRequest.cursor("9999999999999999");

    assertThat(poller.ask().code()).isEqualTo("cursor_expired");
  }
}

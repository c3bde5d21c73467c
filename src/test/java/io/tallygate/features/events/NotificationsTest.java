package io.tallygate.features.events;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.say;
import static io.tallygate.testing.ScreensFixture.FIRST;
import static io.tallygate.testing.ScreensFixture.SECOND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an app needs from the events to tell a user "Ada liked your video". */
@Tag("slow")
class NotificationsTest {
  private static String now() {
    Reply reply = SECOND.call("GET", "/v1/events?from=now");
    assertThat(reply.items()).isEmpty();
    return reply.body().getString("next");
  }

  private static Reply poll(String cursor, String query) {
    return SECOND.withQuery("cursor", cursor).call("GET", "/v1/events?from=now&" + query);
  }

  @BeforeEach
  void storeTheChangesOfOtherTests() {
    FIRST.awaitDrained();
  }

  @Test
  void anEventNamesTheOwnerAndTheComment() {
    mark(FIRST, "news", "owner", "host");
    FIRST.durable().react("news", "like", "before");
    String start = now();
    FIRST.durable().react("news", "like", "ada");
    String thread = say(FIRST, "news", "bo", null);
    String reply = say(FIRST, "news", "cy", thread);
    FIRST.durable().withType("comment").react(thread, "like", "ada");
    FIRST.durable().withType("user").react("host", "follow", "ada");
    FIRST.call("DELETE", FIRST.target("news") + "/comments/" + reply);

    List<JsonObject> events = poll(start, "limit=1000").items();
    assertThat(events)
        .extracting(
            each ->
                Stream.of("counter", "user", "owner", "delta", "comment", "parent")
                    .map(field -> "" + each.getValue(field))
                    .collect(joining(" ")))
        .containsExactly(
            "like ada host 1 null null",
            "comment bo host 1 " + thread + " null",
            "comment cy host 1 " + reply + " " + thread,
            "like ada bo 1 null null",
            "follow ada host 1 null null",
            "comment cy host -1 " + reply + " " + thread);
    assertThat(events.get(0).fieldNames()).doesNotContain("comment", "parent");
  }

  @Test
  void aFilterSkipsNoneOfItsOwnEventsAndMovesPastTheOthers() {
    String cursor = now();
    for (String user : List.of("ada", "bo", "cy")) {
      BulkLikes.byFans(FIRST.durable(), "noise-" + user, 0, 5);
      FIRST.durable().withType("user").react("followed", "follow", user);
    }
    FIRST.durable().add("noise", "view", 1);

    Reply first = poll(cursor, "type=user&counter=follow&limit=2");
    Reply second = poll(first.body().getString("next"), "type=user&limit=2");
    assertThat(first.items())
        .extracting(each -> each.getString("user"))
        .containsExactly("ada", "bo");
    assertThat(second.items()).extracting(each -> each.getString("user")).containsExactly("cy");
    assertThat(poll(second.body().getString("next"), "").items()).isEmpty();
    assertThat(poll(cursor, "counter=view&counter=follow").items()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"type=nope", "counter=nope", "from=then", "limit=1001"})
  void aProblemNamesItsParameter(String query) {
    assertThat(FIRST.call("GET", "/v1/events?" + query).body().getString("detail"))
        .contains("?" + query.substring(0, query.indexOf('=') + 1));
  }
}

package io.tallygate.features.comments;

import static io.tallygate.testing.AllKindsFixture.FIRST;
import static io.tallygate.testing.AllKindsFixture.SECOND;
import static io.tallygate.testing.AllKindsFixture.SQL;
import static io.tallygate.testing.AllKindsFixture.either;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.OpenApiValidator;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Reply;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TokenSigner;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CommentsTest {
  private static final String SETUPS = "io.tallygate.testing.AllKindsFixture#withAndWithoutRedis";

  /** One target's comments. Every reply is checked against the document. */
  private record Talk(Client client, String id) {
    Reply call(String method, String path, @Nullable Object body) {
      return OpenApiValidator.check(
          client.call(method, client.target(id) + "/comments" + path, body));
    }

    Reply post(String text, @Nullable String parent) {
      return call("POST", "?user=ada", JsonObject.of("text", text, "parent", parent));
    }

    String say(String text, @Nullable String parent) {
      var reply = post(text, parent);
      assertThat(reply.status()).as(reply.text()).isEqualTo(201);
      return reply.body().getString("id");
    }

    int delete(String comment) {
      return call("DELETE", "/" + comment, null).status();
    }

    /** Each entry as its text and its number of replies, read two at a time. */
    List<String> list(String path) {
      var entries = new ArrayList<String>();
      for (String cursor = ""; cursor != null; ) {
        var page = call("GET", path + "?limit=2&cursor=" + cursor, null);
        page.items()
            .forEach(
                each -> entries.add(each.getString("text") + "/" + each.getInteger("replies")));
        cursor = page.body().getString("next");
      }
      return entries;
    }

    long count() {
      return client.read(id).count("comment");
    }

    Talk keyed(String key) {
      return new Talk(client.withHeader("Idempotency-Key", key), id);
    }
  }

  @ParameterizedTest
  @MethodSource(SETUPS)
  void threadsHaveTwoLevels(Client client) {
    var talk = new Talk(client, "levels");
    String first = talk.say("first", null);
    talk.say("second", null);
    talk.say("third", null);
    String reply = talk.say("a", first);
    String nested = talk.say("b", reply);
    talk.say("c", first);

    assertThat(talk.list("")).containsExactly("third/0", "second/0", "first/3");
    assertThat(talk.list("/" + first + "/replies")).containsExactly("a/0", "b/0", "c/0");
    assertThat(talk.call("GET", "/" + nested, null).body().getString("parent")).isEqualTo(first);
    assertThat(talk.count()).isEqualTo(6);
  }

  @ParameterizedTest
  @MethodSource(SETUPS)
  void aDeletedCommentStaysOnlyAsLongAsItsReplies(Client client) {
    var talk = new Talk(client, "deleted");
    String top = talk.say("top", null);
    String reply = talk.say("reply", top);

    assertThat(List.of(talk.delete(top), talk.delete(top))).containsOnly(204);
    assertThat(talk.list("")).containsExactly("null/1");
    assertThat(talk.count()).isOne();

    assertThat(List.of(talk.delete(reply), talk.delete(reply))).containsOnly(204);
    assertThat(talk.list("")).isEmpty();
    assertThat(talk.post("late", top).code()).isEqualTo("unknown_comment");
    assertThat(talk.count()).isZero();
  }

  @Test
  void aKeyedCommentIsPostedOnce() {
    var replies =
        Concurrently.run(12, n -> new Talk(either(n), "retried").keyed("k").post("hello", null));

    assertThat(replies).extracting(Reply::status).containsOnly(200, 201).containsOnlyOnce(201);
    assertThat(replies.stream().map(Reply::text).distinct()).hasSize(1);
    var talk = new Talk(FIRST, "retried").keyed("k");
    assertThat(talk.post("other", null).code()).isEqualTo("key_reused");
    talk.delete(replies.get(0).body().getString("id"));
    assertThat(talk.post("hello", null).status()).isEqualTo(200);
    assertThat(talk.count()).isZero();
  }

  @Test
  void onlyItsAuthorDeletesAComment() {
    String id = new Talk(FIRST, "owned").say("mine", null);

    assertThat(new Talk(FIRST.withBearer(TokenSigner.SHARED.token("bo")), "owned").delete(id))
        .isEqualTo(403);
    assertThat(new Talk(FIRST.withBearer(TokenSigner.SHARED.token("ada")), "owned").delete(id))
        .isEqualTo(204);
  }

  @Test
  void aCommentBelongsToItsTargetAndCanBeLiked() {
    var posted = new Talk(FIRST, "a/b 文").post("<b>👍</b>\n\"x\"", null);
    String id = posted.body().getString("id");
    var elsewhere = new Talk(FIRST, "elsewhere");

    assertThat(SECOND.call("GET", posted.headers().get("Location")).body().getString("text"))
        .isEqualTo("<b>👍</b>\n\"x\"");
    assertThat(SECOND.withType("comment").react(id, "like", "bo").count("like")).isOne();
    assertThat(elsewhere.call("GET", "/" + id, null).status()).isEqualTo(404);
    assertThat(elsewhere.call("GET", "/" + id + "/replies", null).status()).isEqualTo(404);
    assertThat(elsewhere.post("stray", id).status()).isEqualTo(404);
    assertThat(elsewhere.delete(id)).isEqualTo(404);
  }

  @Test
  void textIsMeasuredInCodePoints() {
    var talk = new Talk(FIRST, "long");

    assertThat(talk.post("👍".repeat(10_000), null).status()).isEqualTo(201);
    for (String text :
        List.of("\"\"", '"' + "a".repeat(10_001) + '"', "\"\\u0000\"", "\"\\ud800\"", "5")) {
      assertThat(talk.call("POST", "?user=ada", "{\"text\": " + text + "}").code())
          .isEqualTo("invalid_field");
    }
  }

  @Test
  void aPageOfLongTextsEndsEarlyAndSkipsNone() {
    var talk = new Talk(FIRST, "wordy");
    var posted = Stream.generate(() -> talk.say("👍".repeat(10_000), null)).limit(6).toList();

    var first = talk.call("GET", "", null);
    var second = talk.call("GET", "?cursor=" + first.body().getString("next"), null);

    assertThat(first.items()).hasSize(4);
    assertThat(Iterables.concat(first.items(), second.items()))
        .allMatch(each -> each.getString("text") != null)
        .extracting(each -> each.getString("id"))
        .isEqualTo(Lists.reverse(posted));
  }

  @Test
  void aCommentThatPostgresRefusesDoesNotTakeItsGroupAlong() {
    SQL.run("ALTER TABLE tallygate.comments ADD CONSTRAINT polite CHECK (text <> 'rude')");

    var statuses =
        Concurrently.run(
            20,
            n -> new Talk(FIRST, "mixed-talk").post(n % 4 == 0 ? "rude" : "kind", null).status());

    assertThat(statuses).containsOnly(201, 422).filteredOn(status -> status == 422).hasSize(5);
    assertThat(new Talk(SECOND, "mixed-talk").count()).isEqualTo(15);
  }

  @Test
  void theReconcilerRepairsBothCounts() {
    var talk = new Talk(FIRST, "skewed");
    talk.say("reply", talk.say("top", null));
    new Talk(FIRST, "uncounted").say("alone", null);
    StoreBackdoor.skewCounts(SQL, "skewed", 5);
    StoreBackdoor.deleteCounts(SQL, "uncounted");
    SQL.run("UPDATE tallygate.comments SET replies = 9 WHERE target = 'skewed' AND parent = 0");

    assertThat(ReconcileJobs.run(FIRST).getLong("repaired")).isGreaterThanOrEqualTo(3);

    StoreBackdoor.awaitInvalidations(SQL);
    assertThat(talk.list("")).containsExactly("top/1");
    assertThat(talk.count()).isEqualTo(2);
    assertThat(SQL.count("post", "uncounted", "comment")).isOne();
  }

  @Test
  void underTrafficTheReconcilerRepairsNothing() {
    ReconcileJobs.run(FIRST);
    var stop = new AtomicBoolean();
    var traffic =
        Concurrently.start(
            3,
            thread -> {
              for (int n = 0; !stop.get(); n++) {
                var talk = new Talk(either(n), "lively-" + n % 10);
                talk.say("reply", talk.say("top", null));
                either(n).add("lively-" + n % 10, "stock", 1, thread + "-" + n);
              }
              return thread;
            });

    var repaired =
        Stream.generate(() -> ReconcileJobs.run(FIRST).getLong("repaired")).limit(8).toList();

    stop.set(true);
    traffic.join();
    assertThat(repaired).containsOnly(0L);
  }
}

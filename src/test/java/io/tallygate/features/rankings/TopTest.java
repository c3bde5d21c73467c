package io.tallygate.features.rankings;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.runJob;
import static io.tallygate.testing.Calls.say;
import static io.tallygate.testing.ScreensFixture.FIRST;
import static io.tallygate.testing.ScreensFixture.SECOND;
import static io.tallygate.testing.ScreensFixture.eventually;
import static io.tallygate.testing.ScreensFixture.places;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Counter;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ScreensFixture;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TopTest {
  @Test
  void aTagsListFollowsCountsTagsAndStates() {
    for (String id : List.of("a", "b", "c", "d", "e")) {
      mark(FIRST, "cat-" + id, "tags", List.of("cats", "猫 'x'"));
      BulkLikes.byFans(FIRST, "cat-" + id, 0, 2);
    }
    BulkLikes.byFans(FIRST, "cat-b", 0, 900);
    eventually(
        () ->
            assertThat(places(SECOND, "/v1/top/post/like?tag=cats&limit=3"))
                .containsExactly("cat-b 900", "cat-a 2", "cat-c 2"));
    assertThat(places(SECOND.withBearer(null), "/v1/top/post/like?limit=1"))
        .containsExactly("cat-b 900");

    mark(FIRST, "cat-b", "state", "hidden");
    assertThat(places(SECOND, "/v1/top/post/like?tag=cats")).doesNotContain("cat-b 900");
    mark(FIRST, "cat-a", "tags", List.of("dogs"));
    FIRST.unreact("cat-c", "like", BulkLikes.fan(0));
    FIRST.unreact("cat-c", "like", BulkLikes.fan(1));
    FIRST.react("cat-d", "like", "another");
    runJob(FIRST, "POST", "/admin/targets/post/cat-d/merge", "cat-e");

    eventually(
        () ->
            assertThat(places(SECOND.withQuery("tag", "猫 'x'"), "/v1/top/post/like"))
                .containsExactly("cat-e 3"));
    assertThat(places(SECOND, "/v1/top/post/like?tag=dogs")).containsExactly("cat-a 2");
  }

  @Test
  void aRollupHasATopListToo() {
    mark(FIRST, "hit", "owner", "star");
    BulkLikes.byFans(FIRST, "hit", 0, 300);

    eventually(
        () ->
            assertThat(places(SECOND, "/v1/top/user/received?limit=1"))
                .containsExactly("star 300"));
  }

  @Test
  void onlyDeclaredAndPublicCountsRank() {
    assertThat(FIRST.call("GET", "/v1/top/post/view").code()).isEqualTo("not_top");
    assertThat(FIRST.withBearer(null).call("GET", "/v1/top/post/income").status()).isEqualTo(401);
    assertThat(FIRST.call("GET", "/v1/top/post/like?tag=").body().getString("detail"))
        .contains("tag");
  }

  @Test
  void optionsThatAreDeclaredLaterAreFilledInAndOthersCostNothing() {
    var sql = new Sql(TestServers.newDatabase());
    try (var gateway = GatewayProcess.of(sql.url(), null)) {
      Client client =
          gateway
              .config(
                  ScreensFixture.CONFIG.replaceAll(
                      ", (top: true|history: 30d|likes: comment.like)", ""))
              .start()
              .client();
      BulkLikes.byFans(client, "early", 0, 3);
      String liked = say(client, "early", "ada", null);
      String newer = say(client, "early", "bo", null);
      client.withType("comment").react(liked, "like", "bo");
      assertThat(
              sql.column(
                  "SELECT target FROM tallygate.top_rows UNION SELECT target FROM tallygate.daily_gains UNION SELECT target FROM tallygate.target_rows"))
          .isEmpty();
      assertThat(
              client
                  .call("GET", client.target("early") + "/comments?order=top")
                  .body()
                  .getString("detail"))
          .contains("?order=top", "likes");

      sql.run(
          "INSERT INTO tallygate.daily_gains SELECT 1, ?, current_date - '1970-01-01'::date - age, age FROM unnest(ARRAY[28, 33]) AS age",
          Counter.idOf("post", "like"));
      gateway.config(ScreensFixture.CONFIG).restart();

      eventually(
          () -> {
            assertThat(places(client, "/v1/top/post/like")).containsExactly("early 3");
            assertThat(client.call("GET", client.target("early") + "/comments?order=top").items())
                .extracting(each -> each.getString("id"))
                .containsExactly(liked, newer);
            assertThat(client.withType("user").read("ada").count("received")).isEqualTo(1);
            assertThat(sql.column("SELECT target FROM tallygate.daily_gains"))
                .containsExactly("28");
          });
    }
  }
}

package io.tallygate.features.comments;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.runJob;
import static io.tallygate.testing.Calls.say;
import static io.tallygate.testing.ScreensFixture.FIRST;
import static io.tallygate.testing.ScreensFixture.SECOND;
import static io.tallygate.testing.ScreensFixture.allPages;
import static io.tallygate.testing.ScreensFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.ScreensFixture;
import io.tallygate.testing.TokenSigner;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class CommentLikesTest {
  private static final Client COMMENTS = FIRST.withType("comment");

  private static Client as(String user) {
    return FIRST.withBearer(TokenSigner.SHARED.token(user));
  }

  private static String path(String post, String comment) {
    return FIRST.target(post) + "/comments/" + comment;
  }

  private static List<String> ids(Client client, String path) {
    return allPages(client, path).stream().map(each -> each.getString("id")).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 50})
  void theBestComeFirstAndThenTheNewestOnPagesOfAnySize(int limit) {
    String post = "best" + limit;
    var ids = new ArrayList<String>();
    for (int likes : List.of(0, 2, 1, 0, 2, 0)) {
      ids.add(say(FIRST, post, "ada", null));
      BulkLikes.byFans(COMMENTS, ids.get(ids.size() - 1), 0, likes);
    }
    BulkLikes.byFans(COMMENTS, say(FIRST, post, "bo", ids.get(0)), 0, 9);

    eventually(
        () ->
            assertThat(ids(SECOND, FIRST.target(post) + "/comments?order=top&limit=" + limit))
                .containsExactlyElementsOf(Stream.of(4, 1, 2, 5, 3, 0).map(ids::get).toList()));
  }

  @Test
  void everyReplyHasTheLikesAndWhetherTheyAreMine() {
    String thread = say(FIRST, "shown", "shown-author", null);
    String reply = say(FIRST, "shown", "cy", thread);
    COMMENTS.react(thread, "like", "bo");
    COMMENTS.react(reply, "like", "bo");

    assertThat(
            List.of(
                as("bo").call("GET", path("shown", thread)).body(),
                as("bo").call("GET", FIRST.target("shown") + "/comments").items().get(0),
                as("bo").call("GET", path("shown", thread) + "/replies").items().get(0),
                FIRST.call("GET", "/v1/users/shown-author/comments/post?user=bo").items().get(0)))
        .allSatisfy(
            comment -> {
              assertThat(comment.getJsonObject("counts")).isEqualTo(JsonObject.of("like", 1));
              assertThat(comment.getJsonArray("mine")).containsExactly("like");
            });
    assertThat(FIRST.withBearer(null).call("GET", path("shown", thread)).body().fieldNames())
        .containsExactly("id", "user", "text", "parent", "at", "replies", "counts");
  }

  @Test
  void itsAuthorOwnsACommentsTargetWhichGoesWithIt() {
    String comment = say(FIRST, "owning", "owning-guest", null);
    assertThat(SECOND.withType("comment").react(comment, "like", "owning-guest").code())
        .isEqualTo("own_target");
    COMMENTS.durable().react(comment, "like", "bo");

    runJob(FIRST, "POST", "/admin/users/owning-guest/merge", "owning-member");
    eventually(
        () ->
            assertThat(FIRST.withType("user").read("owning-member").count("received"))
                .isEqualTo(1));

    FIRST.call("DELETE", path("owning", comment));
    assertThat(SECOND.withType("comment").react(comment, "like", "cy").status()).isEqualTo(410);
    awaitGone(comment);
    eventually(
        () -> assertThat(FIRST.withType("user").read("owning-member").count("received")).isZero());
  }

  @Test
  void theTargetsOfCommentsGoWithTheirPostAndWithTheirAuthor() {
    String onDeleted = say(FIRST, "doomed", "ada", null);
    String unliked = say(FIRST, "doomed", "ada", onDeleted);
    String byErased = say(FIRST, "spammed", "comment-spammer", null);
    COMMENTS.durable().react(onDeleted, "like", "bo");
    COMMENTS.durable().react(byErased, "like", "bo");

    runJob(FIRST, "DELETE", "/admin/targets/post/doomed", null);
    runJob(FIRST, "DELETE", "/admin/users/comment-spammer", null);

    List.of(onDeleted, unliked, byErased).forEach(CommentLikesTest::awaitGone);
  }

  @Test
  void onlyItsAuthorEditsAComment() {
    String path = path("edited", say(FIRST, "edited", "ada", null));
    JsonObject text = JsonObject.of("text", "Better.");
    mark(FIRST, "edited", "owner", "host");

    assertThat(as("host").call("PATCH", path, text).status()).isEqualTo(403);
    assertThat(FIRST.call("PATCH", path, text).code()).isEqualTo("missing_user");
    assertThat(as("ada").call("PATCH", path, JsonObject.of("text", "")).status()).isEqualTo(400);
    JsonObject edited = as("ada").call("PATCH", path, text).body();
    assertThat(edited.getString("text")).isEqualTo("Better.");
    assertThat(edited.getInstant("editedAt")).isAfter(edited.getInstant("at"));
    assertThat(as("ada").call("PATCH", path, text).body()).isEqualTo(edited);
    assertThat(as("ada").call("GET", path).body()).isEqualTo(edited);

    as("ada").call("DELETE", path);
    assertThat(as("ada").call("PATCH", path, text).code()).isEqualTo("unknown_comment");
  }

  @Test
  void aUsersListIsTheirOwnAndLeavesOutHiddenTargets() {
    List<String> ids =
        Stream.of("list-a", "list-hidden", "list-b")
            .map(post -> say(FIRST, post, "lister", null))
            .toList();
    mark(FIRST, "list-hidden", "state", "hidden");

    assertThat(ids(as("lister"), "/v1/users/lister/comments/post?limit=1"))
        .containsExactly(ids.get(2), ids.get(0));
    assertThat(as("bo").call("GET", "/v1/users/lister/comments/post").status()).isEqualTo(403);
  }

  @Test
  void aPageOfAUsersCommentsEndsEarlyOnceItsTextsAreLong() {
    for (int i = 0; i < 5; i++) {
      as("wordy")
          .call(
              "POST",
              FIRST.target("essays") + "/comments",
              JsonObject.of("text", "😀".repeat(10_000)));
    }

    assertThat(as("wordy").call("GET", "/v1/users/wordy/comments/post").items()).hasSize(4);
    assertThat(ids(as("wordy"), "/v1/users/wordy/comments/post")).hasSize(5);
  }

  @Test
  void onlyACommentWithVeryManyLikesNeedsAJobOfItsOwn() {
    String viral = say(FIRST, "debated", "ada", null);
    String modest = say(FIRST, "debated", "ada", null);
    BulkLikes.byFans(COMMENTS.durable(), viral, 0, 2001);
    BulkLikes.byFans(COMMENTS.durable(), modest, 0, 3);

    runJob(FIRST, "DELETE", "/admin/targets/post/debated", null);

    List.of(viral, modest).forEach(CommentLikesTest::awaitGone);
    assertThat(
            ScreensFixture.SQL.column(
                "SELECT target FROM tallygate.target_rows WHERE cleanup_id > 0"))
        .contains(viral)
        .doesNotContain(modest);
  }

  private static void awaitGone(String comment) {
    eventually(
        () -> {
          assertThat(COMMENTS.read(comment).status()).isEqualTo(410);
          assertThat(
                  ScreensFixture.SQL.column(
                      "SELECT user_id FROM tallygate.reactions WHERE type = 'comment' AND id = ?",
                      comment))
              .isEmpty();
        });
  }
}

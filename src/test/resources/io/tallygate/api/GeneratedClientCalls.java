import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/**
 * Uses a generated client as an app's backend would. GeneratedClientTest compiles this with the
 * generated code, and runs each public method as a test.
 */
public final class GeneratedClientCalls {
  private static final long BIG = 5_000_000_000L;
  private static final String DURABLE = "durable";

  private final ApiClient api;
  private final ApiClient admin;

  public GeneratedClientCalls(String url, String serviceKey, String adminUrl, String adminKey) {
    api = client(url, serviceKey);
    admin = client(adminUrl, adminKey);
  }

  public void aLikeIsSetListedAndCleared() throws Exception {
    var reactions = new ReactionsApi(api);
    var tapped = OffsetDateTime.now().minusMinutes(1).withNano(0);

    Target liked = reactions.react("post", "liked", "like", "ada", tapped, DURABLE);
    ReactorPage page = reactions.listReactors("post", "liked", "like", null, null);
    Target cleared = reactions.unreact("post", "liked", "like", "ada", null, null);

    assertThat(liked.getCounts()).containsEntry("like", 1L);
    assertThat(liked.getMine()).containsExactly("like");
    assertThat(page.getItems().get(0).getAt()).isEqualTo(tapped);
    assertThat(page.getNext()).isNull();
    assertThat(cleared.getCounts()).containsEntry("like", 0L);
  }

  public void aCountMayNeedMoreThan32Bits() throws Exception {
    add("big", BIG);

    assertThat(new TargetsApi(api).getTarget("post", "big", null).getCounts())
        .containsEntry("view", BIG);
  }

  public void aFeedHasBothKindsOfEntry() throws Exception {
    add("shown", BIG);
    new OwnersAndStatesApi(api).deleteTarget("post", "gone");

    List<FeedEntry> feed =
        new TargetsApi(api).getTargets("post", List.of("shown", "gone"), "ada").getItems();

    assertThat(feed.get(0).getCounts()).containsEntry("view", BIG);
    assertThat(feed.get(0).getProblem()).isNull();
    assertThat(feed.get(1).getProblem().getCode()).isEqualTo("target_deleted");
  }

  public void aBatchHasEachKindOfChangeAndOfResult() throws Exception {
    var now = OffsetDateTime.now();
    var batch =
        new Batch()
            .addChangesItem(change(ChangeOp.REACT, "like").at(now.minusSeconds(1)))
            .addChangesItem(change(ChangeOp.UNREACT, "like").at(now))
            .addChangesItem(change(ChangeOp.ADD, "view").delta(BIG).key("k"))
            .addChangesItem(change(ChangeOp.REACT, "love"));

    List<ChangeResult> results = new BatchesApi(api).applyChanges(batch, "ada", null).getResults();

    assertThat(results).map(ChangeResult::getStatus).containsExactly(200, 200, 200, 404);
    assertThat(results.get(0).getTarget().getMine()).containsExactly("like");
    assertThat(results.get(1).getTarget().getMine()).isEmpty();
    assertThat(results.get(2).getTarget().getCounts()).containsEntry("view", BIG);
    assertThat(results.get(3).getProblem().getCode()).isEqualTo("unknown_counter");
  }

  public void aThreadHasDeletedAndEditedComments() throws Exception {
    var comments = new CommentsApi(api);
    var question = new NewComment().text("a");
    String top = comments.postComment("post", "talk", question, "ada", null).getId();
    var answer = new NewComment().text("b").parent(top);
    String reply = comments.postComment("post", "talk", answer, "bo", "k").getId();
    comments.editComment("post", "talk", reply, new CommentEdit().text("c"), "bo");
    comments.deleteComment("post", "talk", top, null);

    assertThat(comments.listThreads("post", "talk", null, null, null, null).getItems())
        .map(Comment::getUser, Comment::getText, Comment::getReplies)
        .containsExactly(tuple(null, null, 1L));
    assertThat(comments.listReplies("post", "talk", top, null, null, null).getItems())
        .map(Comment::getText, Comment::getParent, comment -> comment.getEditedAt() != null)
        .containsExactly(tuple("c", top, true));
  }

  public void aGainIsInTheRankingsAndTheHistory() throws Exception {
    new TalliesApi(api).add("clip", "1", "play", null, null, DURABLE, new Addition().delta(BIG));
    var rankings = new TrendingApi(api);

    List<Place> places =
        poll(
            () -> rankings.listTrending("clip", "play", null, null, null).getItems(),
            found -> !found.isEmpty());

    assertThat(places).map(Place::getId, Place::getCount).containsExactly(tuple("1", BIG));
    assertThat(new HistoryApi(api).getHistory("clip", "1", "play", 2).getItems())
        .map(DailyGain::getCount)
        .containsExactlyInAnyOrder(0L, BIG);
  }

  public void eventsComeWithAndWithoutAComment() throws Exception {
    new ReactionsApi(api).react("memo", "1", "like", "ada", null, DURABLE);
    Comment posted =
        new CommentsApi(api).postComment("memo", "1", new NewComment().text("a"), "bo", null);
    var events = new EventsApi(api);

    EventPage page =
        poll(
            () -> events.pollEvents(List.of("memo"), null, null, null, null),
            polled -> polled.getItems().size() == 2);

    assertThat(page.getItems())
        .map(Event::getUser, Event::getDelta, Event::getComment)
        .containsExactly(tuple("ada", 1L, null), tuple("bo", 1L, posted.getId()));
  }

  public void aCartIsHeldAndConfirmed() throws Exception {
    var exact = new ExactCountersApi(api);
    var carts = new CartsApi(api);
    exact.setTotal("item", "1", "stock", new NewTotal().total(BIG + 1), null);
    var line = new NewCartLine().type("item").id("1").counter("stock").amount(BIG);

    Cart held = carts.holdCart("order", new NewCart().addLinesItem(line), "ada");
    Cart confirmed = carts.confirmCart("order", null);

    assertThat(held.getState()).isEqualTo(ReservationState.HELD);
    assertThat(confirmed.getLines()).map(CartLine::getAmount).containsExactly(BIG);
    assertThat(exact.getLevels("item", "1", "stock").getAvailable()).isEqualTo(1L);
  }

  public void aChangeOfStateLeavesTheOwnerAndTheTags() throws Exception {
    var owners = new OwnersAndStatesApi(api);
    owners.changeMetadata("post", "own", new MetadataChange().owner("ada").addTagsItem("cats"));

    var lock = new MetadataChange().state(TargetState.LOCKED);
    Metadata locked = new AdminTargetsApi(admin).adminChangeMetadata("post", "own", lock);

    assertThat(locked.getState()).isEqualTo(TargetState.LOCKED);
    assertThat(locked.getOwner()).isEqualTo("ada");
    assertThat(locked.getTags()).containsExactly("cats");
  }

  public void anErrorHasAProblem() throws Exception {
    var error = catchThrowableOfType(ApiException.class, () -> new AdminJobsApi(admin).getJob("7"));

    assertThat(Problem.fromJson(error.getResponseBody()).getCode()).isEqualTo("unknown_job");
  }

  public void aLaterGatewaysFieldsAndValuesAreAccepted() throws Exception {
    String feed =
        """
        {"new": null, "items": [
          {"type": "post", "id": "1", "counts": {}, "mine": null, "new": {"a": [1]}},
          {"type": "post", "id": "2",
           "problem": {"title": "", "status": 451, "code": "new", "detail": "", "new": 1}}]}""";
    String job =
        """
        {"id": "1", "kind": "new", "state": "running", "new": 1, "startedBy": null,
         "startedAt": "2030-01-31T09:30:00Z", "endedAt": null, "error": null}""";

    assertThat(Feed.fromJson(feed).getItems().get(1).getProblem().getCode()).isEqualTo("new");
    assertThat(Job.fromJson(job).getKind()).isEqualTo("new");
  }

  public void anAdminWatchesTheGateway() throws Exception {
    var monitoring = new AdminMonitoringApi(admin);

    assertThat(monitoring.getStatus().getPostgres()).isEqualTo("up");
    assertThat(monitoring.getKey().getMay()).contains("operate");
    assertThat(monitoring.listTypes().getCounters())
        .map(DeclaredCounter::getKind)
        .contains("exact");
    assertThat(monitoring.getTraffic().getLatency()).isNotEmpty();
    assertThat(monitoring.getMetrics()).contains("tallygate_build_info");
    assertThat(new AdminJobsApi(admin).listDeadLetters(null, null).getItems()).isEmpty();
  }

  public void anAdminFollowsAJob() throws Exception {
    var jobs = new AdminJobsApi(admin);
    String id = jobs.reconcile().getId();

    Job job = poll(() -> jobs.getJob(id), seen -> seen.getState() == JobState.DONE);

    assertThat(job.getRepaired()).isZero();
    assertThat(job.getEndedAt()).isAfterOrEqualTo(job.getStartedAt());
  }

  public void anAdminsSecondDeletionHasNoJob() throws Exception {
    var targets = new AdminTargetsApi(admin);

    assertThat(targets.adminDeleteTarget("post", "spam").getKind()).isEqualTo("delete");
    assertThat(targets.adminDeleteTarget("post", "spam")).isNull();
  }

  public void anAdminBansAndExportsAUser() throws Exception {
    var users = new AdminUsersApi(admin);
    new ReactionsApi(api).react("post", "exported", "like", "cy", null, DURABLE);

    assertThat(users.banUser("cy").getBanned()).isTrue();

    var export = users.exportUser("cy").toPath();
    List<String> lines = Files.readAllLines(export);
    Files.delete(export);
    assertThat(UserExportLine.fromJson(lines.get(0)).getBanned()).isTrue();
    assertThat(UserExportLine.fromJson(lines.get(1)).getId()).isEqualTo("exported");
  }

  /** The client's own setBearerToken fills in only one of the three security schemes. */
  private static ApiClient client(String url, String key) {
    return new ApiClient().setBasePath(url).addDefaultHeader("Authorization", "Bearer " + key);
  }

  private static <T> T poll(Callable<T> call, Predicate<T> isDone) {
    return await().atMost(Duration.ofSeconds(30)).until(call, isDone);
  }

  private void add(String id, long views) throws ApiException {
    new TalliesApi(api).add("post", id, "view", null, null, null, new Addition().delta(views));
  }

  private static Change change(ChangeOp op, String counter) {
    return new Change().op(op).type("post").id("batch").counter(counter);
  }
}

package io.tallygate.ops.console;

import static io.tallygate.app.dev.Loopback.HOST;
import static io.tallygate.testing.Browser.activate;
import static io.tallygate.testing.Browser.awaitNoText;
import static io.tallygate.testing.Browser.awaitText;
import static io.tallygate.testing.Browser.press;
import static io.tallygate.testing.Browser.tabTo;
import static io.tallygate.testing.Browser.text;
import static io.tallygate.testing.Client.encode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.BACK_SPACE;
import static org.openqa.selenium.Keys.END;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;

import io.tallygate.testing.Browser;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a moderator does in the console: all by keyboard, and at the width of a small phone. */
@Tag("slow")
class ConsoleActionsTest {
  private static final int PHONE_WIDTH = 360;
  private static final String ODD = "<i>a</i> /b?c#d%41 é" + "w".repeat(60);
  private static final String SUPPORT_KEY = "key-that-monitors-and-moderates";
  private static final String WATCHER_KEY = "key-that-only-monitors";
  private static final String SCRIPT_KEY = "key-that-only-moderates";
  private static final String CONFIG =
      """
      keys:
        support: { keyFile: "%s", may: [monitor, moderate] }
        watcher: { keyFile: "%s", may: [monitor] }
        script: { keyFile: "%s", may: [moderate] }
      types:
        post:
          like: { kind: reaction, trending: true }
          comment: { kind: comments }
        user:
          follow: { kind: reaction }
      """;

  private static Sql sql;
  private static TestRedis redis;
  private static GatewayProcess gateway;
  private static Client client;

  @BeforeAll
  static void start() throws IOException {
    sql = new Sql(TestServers.newDatabase());
    redis = TestRedis.start();
    var config = CONFIG.formatted(fileOf(SUPPORT_KEY), fileOf(WATCHER_KEY), fileOf(SCRIPT_KEY));
    gateway = GatewayProcess.of(sql.url(), redis.url()).config(config).launch();
    Browser.takeErrors();
    Browser.setWidth(PHONE_WIDTH);
    client = gateway.awaitReady().client().durable();
    BulkLikes.byFans(client, "trend", 0, 5);
    client.awaitDrained();
    Browser.open(url(""));
    signIn(SUPPORT_KEY);
    awaitText("#postgres", "up");
  }

  @AfterAll
  static void stop() {
    Browser.open("about:blank");
    Browser.setWidth(0);
    gateway.close();
    redis.close();
  }

  @AfterEach
  void thePageFitsAndNothingWasBlockedOrTakenAsMarkup() {
    assertFits("html");
    assertThat(Browser.takeErrors()).allMatch(error -> error.matches(".*status of 4(00|01|10).*"));
    assertThat(Browser.run("return document.querySelector('i, bdi *')")).isNull();
  }

  @Test
  void aChangeOfStateShowsAtOnceInEveryCard() {
    openTarget("trend");
    awaitText("#trending", "trend");
    // A tab that is out of sight makes no routine refresh.
    Browser.run("Object.defineProperty(document, 'hidden', { value: true, configurable: true })");
    try {
      activate("#target", "Locked");
      awaitText("#target .about", "locked");
      assertThat(client.react("trend", "like", "ada").code()).isEqualTo("target_locked");

      activate("#target", "Hidden");
      awaitText("#target .about", "hidden");
      awaitNoText("#trending", "trend\t");
      assertThat(text(":focus")).isEqualTo("Hidden");

      activate("#target", "Open");
      awaitText("#trending", "trend\t");
    } finally {
      Browser.run("delete document.hidden");
    }
  }

  @Test
  void anOwnerIsSetLinkedToAndCleared() {
    openTarget("owned");

    answer("#target", "Owner…", ODD);
    activate("#target .about", ODD);

    awaitText("#user h3", ODD);
    assertThat(metadata("owned").getString("owner")).isEqualTo(ODD);
    answer("#target", "Owner…", BACK_SPACE);
    awaitText("#target .about", "none");
    assertThat(metadata("owned").getString("owner")).isNull();
    assertThat(text(":focus")).isEqualTo("Owner…");
  }

  @Test
  void aUsersOwnTargetOffersNoOtherOwner() {
    openUser("profile");

    activate("#user .about", "profile");

    awaitText("#target", "user profile", "Split…");
    assertThat(text("#target .actions")).doesNotContain("Owner");
  }

  @Test
  void aTargetIsSplit() {
    openTarget("split");

    answer("#target", "Split…", "4");

    awaitText("#target .about", "Shards\n4");
  }

  @Test
  void aDeletionShowsItsProgressAndTheIdCanBeReopened() throws SQLException {
    String id = "doomed " + ODD;
    client.react(id, "like", "ada");
    openTarget(id);
    awaitText("#reactors", "ada");

    try (var lock = StoreBackdoor.blockWrites(sql)) {
      confirm("#target", "Delete…", "Delete");
      lock.awaitWaiter();
      awaitText("#target .outcome", "Deleting post " + id, "running");
    }

    awaitText("#target .outcome", "done", "1 reactions");
    awaitText("#jobs", "delete", "support");
    assertThat(client.read(id).code()).isEqualTo("target_deleted");
    assertThat(text("#reactors") + text("#counts") + text("#target .problem")).isEmpty();
    assertThat(text(".actions:focus")).as("near the lost button").isEqualTo("Reopen the id");
    activate("#target", "Reopen the id");
    awaitText("#reactors", "No like");
    assertThat(client.read(id).count("like")).isZero();
  }

  @Test
  void enterAloneOrEscapeConfirmsNothing() {
    client.react("spared", "like", "spared");
    openTarget("spared");
    activate("#target", "Delete…");
    awaitText("dialog", "Delete post spared?");
    press(ENTER);
    activate("#target", "Merge…");
    press("other", ESCAPE);
    openUser("spared");
    activate("#user", "Erase…");
    awaitText("dialog", "Erase spared?");
    Browser.back();
    awaitNoText("dialog", "Erase");

    activate("#target", "Locked");

    awaitText("#target .about", "locked");
    assertThat(text("#user .outcome")).isEmpty();
    assertThat(client.read("spared").count("like")).isEqualTo(1);
  }

  @Test
  void aTargetIsMergedIntoAnother() {
    client.react("old", "like", "ada");
    openTarget("old");

    answer("#target", "Merge…", "new");

    awaitText("#target", "Merging post old into new", "done", "deleted");
    assertThat(sql.count("post", "new", "like")).isEqualTo(1);
  }

  @Test
  void aRefusalStaysUntilItIsDismissed() {
    openTarget("same");
    answer("#target", "Merge…", "same");
    awaitText("#target .outcome", "must name another target");

    client.react("same", "like", "latecomer");
    awaitText("#reactors", "latecomer");

    assertThat(text("#target .outcome")).contains("must name another target");
    activate("#target", "Dismiss");
    assertThat(text("#target .outcome")).isEmpty();
  }

  @Test
  void aUserIsBannedAndUnbanned() {
    String user = "spammer " + ODD;
    openUser(user);

    activate("#user", "Ban");
    awaitText("#user", "banned", "Unban");
    assertThat(isBanned(user)).isTrue();

    press(ENTER);
    awaitText("#user", "allowed");
    assertThat(isBanned(user)).isFalse();
  }

  @Test
  void aUsersReactionsAndCommentsAreListedAndErased() {
    client.react("liked", "like", "eve");
    comment("discussed", "eve", ODD);
    openUser("eve");
    awaitText("#user .body", "liked");
    tabTo("#user", "List");
    press(END);
    awaitText("#user .body", "discussed", ODD);
    assertFits("#user .body");

    confirm("#user", "Erase…", "Erase");

    awaitText("#user", "Erasing eve", "done", "No comment");
    assertThat(sql.count("post", "liked", "like")).isZero();
  }

  @Test
  void aUserIsMergedIntoAnother() {
    client.react("kept", "like", "guest");
    openUser("guest");

    answer("#user", "Merge…", "member");

    awaitText("#user .outcome", "Merging guest into member", "done");
    assertThat(client.read("kept", "member").mine()).containsExactly("like");
  }

  @Test
  void aUserIsExportedToAFile() throws IOException {
    comment("exported", "kim", "Mine to take");
    openUser("kim");

    activate("#user", "Export");

    assertThat(Files.readAllLines(Browser.awaitDownload("user-kim.jsonl")))
        .map(JsonObject::new)
        .anyMatch(line -> "Mine to take".equals(line.getString("text")));
  }

  @Test
  void anAddressIsLinkedToReloadedAndReturnedTo() {
    client.react(ODD, "like", ODD);
    Browser.open("about:blank");
    Browser.open(url("#/targets/post/" + encode(ODD)));

    activate("#reactors", ODD);
    awaitText("#user h3", ODD);
    assertThat(text(":focus")).isEqualTo("User");
    Browser.reload();
    awaitText("#user .body", ODD);
    assertThat(text("#target .about")).isEmpty();

    Browser.back();
    awaitText("#target h3", "post " + ODD);
    activate("#user .body", ODD);
    assertThat(text(":focus")).as("after a link to the present address").isEqualTo("Target");
  }

  @Test
  void aTypedAddressMayHoldABarePercentSignButNotJustDots() {
    Browser.open(url("#/targets/post/100%/a"));
    awaitText("#target h3", "post 100%/a");

    Browser.open(url("#/users/."));

    awaitText("#user .problem", "An id cannot be");
    assertThat(text("#user .actions")).isEmpty();
  }

  @Test
  void aKeyIsOfferedOnlyWhatItMayDo() {
    client.react("watched", "like", "ada");
    openTarget("watched");
    assertThat(text("#jobs h2")).doesNotContain("Reconcile");
    try {
      activate("header", "Forget the key");
      signIn(SCRIPT_KEY);
      awaitText("#sign-in", "needs a key that may monitor", "may only moderate");
      signIn(WATCHER_KEY);

      awaitText("#target", "post watched", "ada");
      assertThat(text("#target .actions") + text("#reactors a") + text("#user form")).isEmpty();
      Browser.open(url("#/users/ada"));
      awaitText("#user", "Only a key that may moderate");
    } finally {
      Browser.run("sessionStorage.clear()");
      Browser.reload();
      signIn(SUPPORT_KEY);
      awaitText("#postgres", "up");
    }
  }

  private static void openTarget(String id) {
    tabTo("#target", "Type");
    press("post");
    tabTo("#target", "Id");
    press(id, ENTER);
    awaitText("#target h3", "post " + id);
  }

  private static void openUser(String user) {
    tabTo("#user", "User");
    press(user, ENTER);
    awaitText("#user h3", user);
  }

  /** Types over what the dialog's field holds. */
  private static void answer(String card, String button, CharSequence keys) {
    activate(card, button);
    awaitText("dialog", "Cancel");
    assertFits("dialog");
    press(keys, ENTER);
  }

  private static void confirm(String card, String button, String verb) {
    activate(card, button);
    awaitText("dialog", "cannot be undone");
    assertFits("dialog");
    activate("dialog", verb);
  }

  private static void assertFits(String selector) {
    var script =
        """
        const box = document.querySelector(arguments[0]);
        return box.scrollWidth <= box.clientWidth && box.getBoundingClientRect().right <= arguments[1];
        """;
    assertThat(Browser.run(script, selector, PHONE_WIDTH)).as(selector + " fits").isEqualTo(true);
  }

  private static void signIn(String key) {
    tabTo("#sign-in", "Admin key");
    press(key, ENTER);
  }

  private static void comment(String id, String user, String words) {
    var body = JsonObject.of("text", words);
    var reply = client.withQuery("user", user).call("POST", client.target(id) + "/comments", body);
    assertThat(reply.status()).isEqualTo(201);
  }

  private static JsonObject metadata(String id) {
    return client.call("GET", client.target(id) + "/metadata").body();
  }

  private static boolean isBanned(String user) {
    return client.admin("GET", "/admin/users/" + encode(user) + "/ban").body().getBoolean("banned");
  }

  private static Path fileOf(String key) throws IOException {
    return Files.writeString(Cleanup.temporaryFolder().resolve("key"), key);
  }

  private static String url(String fragment) {
    return "http://" + HOST + ":" + gateway.adminPort() + "/" + fragment;
  }
}

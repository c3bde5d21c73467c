package io.tallygate.ops.console;

import static io.tallygate.app.dev.Loopback.HOST;
import static io.tallygate.testing.Browser.activate;
import static io.tallygate.testing.Browser.awaitText;
import static io.tallygate.testing.Browser.click;
import static io.tallygate.testing.Browser.enter;
import static io.tallygate.testing.Browser.press;
import static io.tallygate.testing.Browser.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Browser;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console of a gateway that wants a key, in a real browser. */
@Tag("slow")
class ConsoleTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)> a/b?c#d&e%41";
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final String CONFIG =
      """
      reconcile: { at: off }
      types:
        post:
          like: { kind: reaction, trending: true }
          view: { kind: tally, read: service }
        clip:
          play: { kind: tally, history: 90d }
          tip:  { kind: tally, history: 7d }
          skip: { kind: tally }
      """;

  private static Sql sql;
  private static TestRedis redis;
  private static GatewayProcess gateway;
  private static Client client;

  @BeforeAll
  static void start() {
    sql = new Sql(TestServers.newDatabase());
    redis = TestRedis.start();
    gateway = GatewayProcess.of(sql.url(), redis.url()).config(CONFIG).launch();
    Browser.takeErrors();
    client = gateway.awaitReady().client();
    BulkLikes.byFans(client, MARKUP, 0, 24);
    client.react(MARKUP, "like", "<b>ada</b>");
    client.add(MARKUP, "view", 1234);
    StoreBackdoor.refuseBannedUsers(sql);
    client.react(MARKUP, "like", "banned <i>bo</i>");
    client.awaitDrained();
    StoreBackdoor.endNightlyReconcile(sql, LocalDate.of(2030, 1, 31));
    Browser.open(url());
    signIn();
  }

  @AfterAll
  static void stop() {
    Browser.open("about:blank");
    gateway.close();
    redis.close();
  }

  @BeforeEach
  void pointAtNoList() {
    Browser.hover("h1");
  }

  @AfterEach
  void nothingWasBlockedOrTakenAsMarkup() {
    assertThat(Browser.takeErrors()).allMatch(error -> error.contains("status of 401"));
    assertThat(Browser.run("return document.querySelector('main :is(img, i, bdi *)')")).isNull();
  }

  @Test
  void onlyAnAdminKeyOpensItAndTheTabKeepsThat() {
    click("#sign-out");
    awaitText("#sign-in", "Admin key");
    enter("#key", GatewayProcess.SERVICE_KEY);
    awaitText("#sign-in", "not an admin key");
    assertThat(text("main")).isEmpty();

    signIn();
    Browser.open(url());

    awaitText("#postgres", "up");
    assertThat(text("#replica") + text("#workers")).as("stores that are not used").isEmpty();
    assertThat(text("#try")).as("the like button, outside dev").isEmpty();
  }

  @Test
  void aTargetShowsEveryCountAndItsLikersPageByPage() {
    enter("#target-id", MARKUP);

    awaitText("#counts", "1,234");
    awaitText("#reactors", "<b>ada</b>");
    assertThat(text("#reactors")).doesNotContain("fan-0");
    activate("#target", "Next");
    awaitText("#target", "Page 2");
    String second = text("#reactors");
    press(Keys.ENTER);
    awaitText("#target", "Page 3", "fan-0");
    assertThat(text(":focus")).isEqualTo("Next");

    activate("#target", "Previous");
    awaitText("#target", "Page 2");
    click("#reactors a");
    awaitText("#user", MARKUP);
    Browser.back();
    Browser.awaitRefresh("/targets/post/");

    assertThat(text("#reactors")).isEqualTo(second);
  }

  @Test
  void theFocusStaysOnACountThatChanges() {
    client.durable().react("growing", "like", "ada");
    enter("#target-id", "growing");
    Browser.tabTo("#counts", "1like");

    client.durable().react("growing", "like", "bo");

    awaitText("#counts :focus", "2");
  }

  @Test
  void aHistoryIsDrawnOnAPhoneAndItsNumbersAreReachedByKeyboard() {
    Client clips = client.withType("clip").durable();
    clips.add("charted", "play", 1200);
    clips.add("charted", "tip", -3);
    sql.run(
        """
        INSERT INTO tallygate.daily_gains (target, counter, day, gain)
        SELECT target, counter, day - 40, -500 FROM tallygate.daily_gains WHERE gain = 1200
        """);
    Browser.setWidth(360);
    try {
      Browser.open(url() + "#/targets/clip/charted");
      awaitText("#history", "play +1,200 in 30 days", "tip -3 in 7 days");
      assertThat(text("#history")).doesNotContain("skip", "365");

      Browser.tabTo("#history", "Days of history");
      press(Keys.ARROW_DOWN);
      awaitText("#history", "play +700 in 90 days", "tip -3 in 7 days");
      press(Keys.TAB, Keys.ENTER, Keys.TAB);
      awaitText("#history .days:focus", "+1,200", "-500");
      clips.add("charted", "play", 1);
      Browser.run("return import('/console/refresh.js').then((page) => page.refreshAll())");

      awaitText("#history .days:focus", "+1,201");
      assertThat(Browser.run("return document.documentElement.scrollWidth <= innerWidth"))
          .isEqualTo(true);

      Browser.open(url() + "#/targets/post/42");
      awaitText("#target .about", "post 42");
      assertThat(text("#history")).isEmpty();
    } finally {
      Browser.setWidth(0);
      Browser.open(url());
      awaitText("#postgres", "up");
    }
  }

  @Test
  void anElementKeepsTheFocusWhenOthersMoveAroundIt() {
    var script =
        """
        const [{ draw }, { button }] = await Promise.all(['draw', 'dom'].map((name) => import(`/console/${name}.js`)));
        const place = document.body.appendChild(document.createElement('p'));
        const show = (letters) => draw(place, [...letters].map((letter) => button(letter, null)));
        show('abc');
        place.lastChild.focus();
        const seen = ['cab', 'dbca', 'ac'].map((letters) => {
          show(letters);
          return `${place.textContent} ${document.activeElement.textContent}`;
        });
        place.remove();
        return seen.join();
        """;

    assertThat(Browser.run(script)).isEqualTo("cab c,dbca c,ac c");
  }

  @Test
  void aListThatHasTheFocusHoldsStillUntilItLeaves() {
    client.durable().react("listed", "like", "ada");
    enter("#target-id", "listed");
    Browser.tabTo("#reactors", "ada");

    client.durable().react("listed", "like", "newcomer");
    Browser.awaitRefresh("/listed/reactions/");

    assertThat(text("#reactors :focus")).isEqualTo("ada");
    assertThat(text("#reactors")).doesNotContain("newcomer");
    Browser.tabTo("#target", "Show");
    awaitText("#reactors", "newcomer");
  }

  @Test
  void theHottestKeepTheirOrderUnderThePointerAndTheFocus() {
    Waiting.until("hot-a leads", LIMIT, () -> heat("hot-a", "hot-b") && leads("hot-a", "hot-b"));
    Browser.hover("#hottest table");

    Waiting.until(
        "hot-b is shown second, with the higher rate",
        LIMIT,
        () -> heat("hot-b", "hot-a") && rateOf("hot-b") > rateOf("hot-a"));

    assertThat(leads("hot-a", "hot-b")).isTrue();
    Browser.tabTo("#hottest", "hot-a");
    Browser.hover("h1");
    Browser.awaitRefresh("/status");
    assertThat(text("#hottest :focus")).isEqualTo("hot-a");
    Browser.tabTo("#target", "Show");
    Waiting.until("hot-b leads", LIMIT, () -> heat("hot-b", "hot-a") && leads("hot-b", "hot-a"));
  }

  @Test
  void aFailedRefreshStaysLongEnoughToBeRead() {
    enter("#target-id", "42");
    awaitText("#target .about", "post 42");
    Browser.run(
        """
        const real = fetch;
        window.fetch = (url, options) => {
          if (!url.endsWith('/metadata')) return real(url, options);
          window.fetch = real;
          return Promise.reject(new TypeError('lost'));
        };
        """);
    awaitText("#target .problem", "does not answer");

    Browser.awaitRefresh("/targets/post/42");

    assertThat(text("#target .problem")).contains("does not answer");
    Browser.run("const now = performance.now(); performance.now = () => now + 60_000");
    Browser.awaitNoText("#target .problem", "does not answer");
    Browser.run("delete performance.now");
  }

  @Test
  void aTrendingTargetOpensAtAClick() {
    enter("#target-id", "other");
    awaitText("#reactors", "No like");
    awaitText("#trending", MARKUP);

    click("#trending a[href*=img]");

    awaitText("#counts", "1,234");
    assertThat(text(":focus")).isEqualTo("Target");
  }

  @Test
  void deadLettersAreListedAndReplayed() {
    awaitText("#letters", MARKUP, "banned <i>bo</i>", StoreBackdoor.BAN, "Replay all");
    StoreBackdoor.acceptBannedUsers(sql);

    activate("#letters", "Replay all");

    awaitText("#letters", "1 stored, 0 refused", "No change is waiting");
    assertThat(sql.count("post", MARKUP, "like")).isEqualTo(26);
  }

  @Test
  void aReconcileShowsWhileItRunsAndWithItsFigures() throws SQLException {
    client.durable().react("skewed", "like", "ada");
    StoreBackdoor.skewCounts(sql, "skewed", 1);
    try (var lock = StoreBackdoor.blockWrites(sql)) {
      activate("#jobs", "Reconcile now");
      lock.awaitWaiter();
      awaitText("#jobs", "running");
    }

    Waiting.until("it has repaired", LIMIT, () -> text("#jobs").matches("(?s).*[1-9] repaired.*"));
  }

  @Test
  void theLatestSummaryIsOpen() {
    Waiting.until(
        "there is a summary",
        LIMIT,
        () -> !client.admin("GET", "/admin/summaries").items().isEmpty());

    Browser.open(url());

    awaitText("#summaries", "2030-01-31", "post.view", MARKUP + " 1,234");
  }

  @Test
  void theChartsFollowTheTrafficAndThePillsTheStores() {
    awaitText("#redis", "up");
    Waiting.until(
        "the rate and the latency are above zero",
        LIMIT,
        () ->
            client.read("42").status() == 200 && isPositive("#traffic") && isPositive("#latency"));
    assertThat(Browser.run("return document.querySelectorAll('.chart canvas').length"))
        .isEqualTo(3L);

    redis.kill();
    awaitText("#redis", "down");
    redis.restartEmpty();
    awaitText("#redis", "up");
  }

  @Test
  void aBusyTargetIsAmongTheHottest() {
    var busy = "<i>busy</i>";
    var views = Collections.nCopies(200, client.change("add", busy, "view"));
    client.admin(
        "PUT", "/admin/targets/post/%3Ci%3Ebusy%3C%2Fi%3E/shards", JsonObject.of("shards", 3));

    Waiting.until(
        "it is listed with a rate and its shards",
        LIMIT,
        () ->
            client.changes(views).status() == 200
                && text("#hottest").matches("(?s).*post " + busy + "\t[\\d,]+\t3\\b.*"));
  }

  @Test
  void thePolicyAllowsNoOtherHostAndNoMarkupFromStrings() {
    var policy = client.admin("GET", "/").headers().get("Content-Security-Policy");

    assertThat(policy)
        .contains("default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for")
        .doesNotContain("unsafe", "http", "*");
  }

  /** Writes much to one target, and less to another. */
  private static boolean heat(String hotter, String cooler) {
    var views = new ArrayList<>(Collections.nCopies(200, client.change("add", hotter, "view")));
    views.addAll(Collections.nCopies(50, client.change("add", cooler, "view")));
    return client.changes(views).status() == 200;
  }

  private static boolean leads(String first, String second) {
    return text("#hottest").matches("(?s).*" + first + ".*" + second + ".*");
  }

  private static long rateOf(String id) {
    String rate = text("#hottest [data-key='post/" + id + "'] .right");
    return Long.parseLong("0" + rate.replaceAll("\\D", ""));
  }

  private static boolean isPositive(String card) {
    return text(card + " .figure b").matches(".*[1-9].*");
  }

  private static void signIn() {
    awaitText("#sign-in", "Admin key");
    enter("#key", GatewayProcess.ADMIN_KEY);
    awaitText("#postgres", "up");
  }

  private static String url() {
    return "http://" + HOST + ":" + gateway.adminPort() + "/";
  }
}

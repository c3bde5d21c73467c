package io.tallygate.testing;

import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/**
 * Two gateways with top lists, histories and liked comments, which share their stores. They run
 * until the JVM exits.
 */
public final class ScreensFixture {
  /** Its days begin 14 hours before UTC's. */
  public static final ZoneId ZONE = ZoneId.of("Pacific/Kiritimati");

  public static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote, write: users, list: public, top: true, history: 30d, events: true }
          dislike: { kind: reaction, group: vote, history: 30d }
          view:    { kind: tally, history: 30d, events: true }
          income:  { kind: tally, read: owner, top: true, history: 30d }
          report:  { kind: tally, read: service, history: 30d }
          comment: { kind: comments, write: users, list: public, likes: comment.like, history: 30d, events: true }
        comment:
          like:    { kind: reaction, write: users, self: false, events: true }
        clip:
          view:    { kind: tally, list: public, trending: true }
        item:
          stock:   { kind: exact, read: public }
        user:
          follow:   { kind: reaction, write: users, events: true }
          received: { kind: rollup, received: [post.like, comment.like], top: true }
      historyZone: Pacific/Kiritimati
      """;

  public static final Sql SQL = new Sql(TestServers.newDatabase());
  private static final String REDIS = TestServers.newRedis();

  public static final List<GatewayProcess> PROCESSES = List.of(launch(), launch());
  public static final Client FIRST = PROCESSES.get(0).awaitReady().client();
  public static final Client SECOND = PROCESSES.get(1).awaitReady().client();

  private ScreensFixture() {}

  /** Repeats assertions until they hold, for what follows a write in the background. */
  public static void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(20))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .untilAsserted(assertions);
  }

  /** Returns a ranking's places as "ID COUNT". */
  public static List<String> places(Client client, String path) {
    return client.call("GET", path).items().stream()
        .map(place -> place.getString("id") + " " + place.getLong("count"))
        .toList();
  }

  /** Follows a list's cursors to its end. */
  public static List<JsonObject> allPages(Client client, String path) {
    var all = new ArrayList<JsonObject>();
    String cursor = null;
    do {
      Reply page = client.withQuery("cursor", cursor).call("GET", path);
      all.addAll(page.items());
      cursor = page.body().getString("next");
    } while (cursor != null);
    return all;
  }

  private static GatewayProcess launch() {
    return Cleanup.atExit(GatewayProcess.of(SQL.url(), REDIS))
        .config(CONFIG)
        .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
        .launch();
  }
}

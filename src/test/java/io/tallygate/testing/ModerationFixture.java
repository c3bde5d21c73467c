package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/**
 * Gateways with owners, rollups and named keys, shared by the tests of those. Two of them share a
 * Redis and a database. The third has no Redis, and a database of its own. They run until the JVM
 * exits.
 */
public final class ModerationFixture {
  public static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote, write: users, list: public, self: false, trending: true, top: true, history: 30d }
          dislike: { kind: reaction, group: vote, write: users }
          view:    { kind: tally, write: anyone, oncePer: 7d }
          glance:  { kind: tally, write: users, oncePer: 1s }
          share:   { kind: tally, write: users, writesPerHour: 3, trending: true }
          income:  { kind: tally, read: owner, history: 30d }
          stock:   { kind: exact, read: public, ownerMayReset: true }
          comment: { kind: comments, write: users, list: public, events: true }
        user:
          follow:    { kind: reaction, write: users, self: false }
          unread:    { kind: exact, read: owner, ownerMayReset: true }
          comment:   { kind: comments, write: users, events: true }
          following: { kind: rollup, given: [user.follow] }
          voted:     { kind: rollup, given: [post.like, post.dislike] }
          received:  { kind: rollup, received: [post.like, post.comment, user.follow] }
          earned:    { kind: rollup, received: [post.income] }
      http: { trustedProxies: 127.0.0.1 }
      """;

  private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(30);

  public static final Sql SQL = new Sql(TestServers.newDatabase());
  public static final RedisCommands REDIS = new RedisCommands(TestServers.newRedis());

  public static final List<GatewayProcess> PROCESSES =
      List.of(
          launch(SQL.url(), REDIS.url()),
          launch(SQL.url(), REDIS.url()),
          launch(TestServers.newDatabase(), null));

  public static final Client FIRST = PROCESSES.get(0).awaitReady().client();
  public static final Client SECOND = PROCESSES.get(1).awaitReady().client();
  public static final Client WITHOUT_REDIS = PROCESSES.get(2).awaitReady().client();

  private ModerationFixture() {}

  /** Describes a gateway with these settings, for a test that needs stores of its own. */
  public static GatewayProcess gateway(String postgres, @Nullable String redis) {
    return GatewayProcess.of(postgres, redis)
        .config(CONFIG)
        .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET);
  }

  public static List<Client> withAndWithoutRedis() {
    return List.of(FIRST, WITHOUT_REDIS);
  }

  /** The same gateway, called with the user's token. */
  public static Client as(Client client, String user) {
    return client.withBearer(TokenSigner.SHARED.token(user));
  }

  /** Changes a target's metadata, given as names and values. */
  public static JsonObject mark(Client client, String id, @Nullable Object... fields) {
    var body = new JsonObject();
    for (int i = 0; i < fields.length; i += 2) {
      body.put((String) fields[i], fields[i + 1]);
    }
    Reply reply = client.call("PATCH", client.target(id) + "/metadata", body);
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return reply.body();
  }

  /** Returns the comment's id. */
  public static String say(Client client, String id, String user, @Nullable String parent) {
    Reply reply =
        client
            .withQuery("user", user)
            .call(
                "POST",
                client.target(id) + "/comments",
                JsonObject.of("text", "by " + user, "parent", parent));
    assertThat(reply.status()).as(reply.text()).isEqualTo(201);
    return reply.body().getString("id");
  }

  /** Starts a job, and returns it once it is done. */
  public static JsonObject runJob(
      Client client, String method, String path, @Nullable String into) {
    Reply reply = client.admin(method, path, into == null ? null : JsonObject.of("into", into));
    assertThat(reply.status()).as(reply.text()).isEqualTo(202);
    return ReconcileJobs.awaitDone(client, reply.headers().get("Location"));
  }

  public static void awaitCount(Client client, String id, String counter, long expected) {
    Awaitility.await()
        .atMost(SETTLE_TIMEOUT)
        .pollInterval(Duration.ofMillis(20))
        .untilAsserted(
            () ->
                assertThat(client.read(id).count(counter))
                    .as("%s of %s", counter, id)
                    .isEqualTo(expected));
  }

  /** Returns the tables in which some row holds the text. */
  public static List<String> tablesWith(Sql sql, String text) {
    return sql.column("SELECT tablename FROM pg_tables WHERE schemaname = 'tallygate'").stream()
        .filter(
            table ->
                sql.number(
                        "SELECT count(*) FROM tallygate."
                            + table
                            + " AS t WHERE strpos(t::text, ?) > 0",
                        text)
                    > 0)
        .toList();
  }

  private static GatewayProcess launch(String postgres, @Nullable String redis) {
    return Cleanup.atExit(gateway(postgres, redis))
        .setting("TALLYGATE_LOG_LEVEL", "DEBUG")
        .jvmFlags(ProductLog.FLAG)
        .launch();
  }
}

package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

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

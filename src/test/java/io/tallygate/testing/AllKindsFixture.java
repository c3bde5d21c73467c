package io.tallygate.testing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gateways with a counter of every kind, shared by the tests of those kinds. Two of them share a
 * Redis and a database. The third has no Redis, and a database of its own. They run until the JVM
 * exits.
 */
public final class AllKindsFixture {
  public static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote, trending: true, events: true }
          dislike: { kind: reaction, group: vote, events: true }
          collect: { kind: reaction }
          view:    { kind: tally }
          stock:   { kind: exact, read: public }
          tip:     { kind: exact, events: true, trending: true }
          comment: { kind: comments, write: users, list: public, events: true }
        comment:
          like:    { kind: reaction }
        clip:
          view:    { kind: tally, trending: true }
      """;

  public static final Sql SQL = new Sql(TestServers.newDatabase());
  public static final RedisCommands REDIS = new RedisCommands(TestServers.newRedis());

  private static final List<GatewayProcess> ALL =
      List.of(
          launch(SQL.url(), REDIS.url()),
          launch(SQL.url(), REDIS.url()),
          launch(TestServers.newDatabase(), null));

  public static final Client FIRST = ALL.get(0).awaitReady().client();
  public static final Client SECOND = ALL.get(1).awaitReady().client();
  public static final Client WITHOUT_REDIS = ALL.get(2).awaitReady().client();

  private AllKindsFixture() {}

  /** Returns one gateway with Redis and one without, for a test that must hold on both. */
  public static List<Client> withAndWithoutRedis() {
    return List.of(FIRST, WITHOUT_REDIS);
  }

  public static Client either(int number) {
    return number % 2 == 0 ? FIRST : SECOND;
  }

  private static GatewayProcess launch(String postgres, @Nullable String redis) {
    return Cleanup.atExit(GatewayProcess.of(postgres, redis))
        .config(CONFIG)
        .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
        .launch();
  }
}

package io.tallygate.counters.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.GatewayStatus;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One gateway reads from its near cache, and never misses what another has acknowledged. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class NearCacheReadTest {
  private static final int READS_IN_A_ROW = 20;

  private final String database = TestServers.newDatabase();
  private final TestRedis redis = TestRedis.start("user reader on >secret ~* +@all");
  private final GatewayProcess reading =
      GatewayProcess.of(database, "redis://reader:secret@" + redis.address()).launch();
  private final GatewayProcess writing = GatewayProcess.of(database, redis.url()).launch();
  private final Client reader = reading.awaitReady().client();
  private final Client writer = writing.awaitReady().client();
  private final AtomicInteger strangers = new AtomicInteger();

  @BeforeEach
  void awaitRedis() {
    GatewayStatus.awaitCacheInUse(reader, "any");
    GatewayStatus.awaitCacheInUse(writer, "any");
  }

  @AfterAll
  void stop() {
    reading.close();
    writing.close();
    redis.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 200})
  void aChangeIsSeenAtOnce(int fans) {
    String id = "changed-" + fans;
    storeAndCopy(id, fans);
    assertSeesANewLike(id, fans);

    awaitCopy(id);
    writer.unreact(id, "like", "newcomer");
    assertThat(reader.read(id).count("like")).isEqualTo(fans);
    assertThat(reader.read(id, "newcomer").mine()).isEmpty();
    assertThat(reader.read(id, BulkLikes.fan(1)).mine()).containsExactly("like");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FLUSHALL", "CLIENT KILL USER reader", "SCRIPT FLUSH"})
  void aChangeIsSeenAfterRedisForgetsSomething(String command) {
    String id = command.replace(' ', '-');
    storeAndCopy(id, 3);

    redis.command((Object[]) command.split(" ", -1));
    awaitRedis();
    // A gateway that still held a stored change may say so in its next heartbeat.
    reader.awaitDrained();
    awaitRedis();

    assertSeesANewLike(id, 3);
    awaitCopy(id);
  }

  @ParameterizedTest
  @CsvSource({"20, 1", "20, 2", "200, 1", "200, 7", "200, 8", "200, 20"})
  void noNewMemberIsMissed(int fans, int newcomers) {
    for (boolean inOneCall : List.of(true, false)) {
      String id = "joined-%d-%d-%s".formatted(fans, newcomers, inOneCall);
      storeAndCopy(id, fans);
      int step = inOneCall ? newcomers : 1;
      for (int fan = fans; fan < fans + newcomers; fan += step) {
        BulkLikes.byFans(writer, id, fan, fan + step);
      }

      assertThat(reader.read(id).count("like")).isEqualTo(fans + newcomers);
      for (int fan = fans; fan < fans + newcomers; fan++) {
        assertThat(reader.read(id, BulkLikes.fan(fan)).mine()).containsExactly("like");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 200})
  void aCopyFollowsLikesWithoutReadingTheMembersAgain(int fans) {
    String id = "followed-" + fans;
    storeAndCopy(id, fans);
    double before = hits(reader);

    for (int fan = fans; fan < fans + 10; fan++) {
      writer.react(id, "like", BulkLikes.fan(fan));
      assertThat(reader.read(id, "onlooker").count("like")).isEqualTo(fan + 1);
    }

    assertThat(hits(reader) - before).isEqualTo(10);
  }

  @Test
  void aChangeIsSeenAfterTheTargetWasEvicted() {
    storeAndCopy("evicted", 3);
    StoreBackdoor.evict(new RedisCommands(redis.url()), "evicted");
    assertSeesANewLike("evicted", 3);
  }

  @Test
  void aChangeIsSeenAfterRedisRanOutOfRoomToTrackKeys() {
    storeAndCopy("untracked", 3);
    redis.command("CONFIG", "SET", "tracking-table-max-keys", 1);
    try {
      reader.feed(List.of("other-1", "other-2", "other-3"), null);
      assertSeesANewLike("untracked", 3);
    } finally {
      redis.command("CONFIG", "SET", "tracking-table-max-keys", 1_000_000);
    }
  }

  @Test
  void readsGoToRedisIfItRefusesToTrack() {
    String id = "refused";
    storeAndCopy(id, 3);
    redis.command("ACL", "SETUSER", "reader", "-client");
    try {
      redis.command("CLIENT", "KILL", "USER", "reader");
      awaitRedis();

      assertThat(hitsOfStrangers(id)).isZero();
      assertSeesANewLike(id, 3);
      assertThat(GatewayStatus.isDegraded(reader.read(id))).isFalse();
    } finally {
      redis.command("ACL", "SETUSER", "reader", "+@all");
      redis.command("CLIENT", "KILL", "USER", "reader");
    }
  }

  @Test
  void aPasswordThatRedisDoesNotNeedIsHarmless() {
    try (var other = GatewayProcess.of(database, "redis://:spare@" + redis.address()).start()) {
      storeAndCopy("spare", 3);
      Waiting.until(
          "the near cache answers",
          Duration.ofSeconds(30),
          () -> other.client().read("spare").count("like") == 3 && hits(other.client()) > 0);
    }
  }

  @Test
  void noReadIsOlderThanALikeThatWasAcknowledgedBeforeIt() {
    var acknowledged = new AtomicLong();
    int likes = 300;
    Concurrently.run(
        4,
        thread -> {
          var random = new Random(thread);
          for (int fan = 0; thread == 0 && fan < likes; fan++) {
            writer.react("raced", "like", BulkLikes.fan(fan));
            acknowledged.incrementAndGet();
          }
          for (int i = 0; thread > 0 && i < 2 * likes; i++) {
            long before = acknowledged.get();
            int fan = (int) Math.max(0, before - random.nextInt(3));
            var reply = reader.read("raced", BulkLikes.fan(fan));
            assertThat(reply.count("like")).isGreaterThanOrEqualTo(before);
            assertThat(reply.mine().contains("like")).isEqualTo(fan < reply.count("like"));
          }
          return thread;
        });
  }

  private void assertSeesANewLike(String id, int fans) {
    assertThat(GatewayStatus.isDegraded(writer.react(id, "like", "newcomer"))).isFalse();
    assertThat(reader.read(id, "newcomer").mine()).containsExactly("like");
    assertThat(reader.read(id).count("like")).isEqualTo(fans + 1);
  }

  private void storeAndCopy(String id, int fans) {
    BulkLikes.byFans(writer, id, 0, fans);
    writer.awaitDrained();
    StoreBackdoor.evict(new RedisCommands(redis.url()), id);
    awaitCopy(id);
  }

  private void awaitCopy(String id) {
    Waiting.until(
        "the near cache answers every read",
        Duration.ofSeconds(30),
        () -> hitsOfStrangers(id) == READS_IN_A_ROW);
  }

  private double hitsOfStrangers(String id) {
    double before = hits(reader);
    for (int i = 0; i < READS_IN_A_ROW; i++) {
      assertThat(reader.read(id, "stranger-" + strangers.incrementAndGet()).mine()).isEmpty();
    }
    return hits(reader) - before;
  }

  private static double hits(Client client) {
    return MetricsScrape.of(client).sum("tallygate_near_cache_hits_total");
  }
}

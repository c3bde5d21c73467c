package io.tallygate.counters.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.CountLock;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A drain batch of many targets, of which most only get their TTL back and some are resynced. */
@Tag("slow")
class RestoreTtlTest {
  private static final int TARGETS = 1000;
  private static final int FULL_BATCH = 500;
  private static final int AGAIN = 200;
  private static final String COUNT_EVICTABLE =
      """
      local evictable = 0
      for _, key in ipairs(redis.call('KEYS', ARGV[1])) do
        evictable = evictable + (redis.call('TTL', key) > 0 and 1 or 0)
      end
      return evictable
      """;

  private static Sql sql;
  private static RedisCommands redis;
  private static GatewayProcess gateway;
  private static Client client;

  @BeforeAll
  static void start() {
    sql = new Sql(TestServers.newDatabase());
    redis = new RedisCommands(TestServers.newRedis());
    gateway = GatewayProcess.of(sql.url(), redis.url()).config("reconcile: { at: off }").start();
    client = gateway.client();
    client.add("first-gate", "view", 1);
    client.add("second-gate", "view", 1);
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void onlyCleanTargetsCanBeEvicted() throws SQLException {
    viewEach("busy");
    client.awaitDrained();
    try (var first = new CountLock(sql);
        var second = new CountLock(sql)) {
      first.lockRows("first-gate");
      second.lockRows("second-gate");
      var batch = new ArrayList<>(views("busy").subList(0, FULL_BATCH - 1));
      batch.add(client.change("add", "first-gate", "view"));
      BulkLikes.send(client, batch);
      first.awaitWaiters(1);
      client.add("second-gate", "view", 1);
      BulkLikes.send(client, views("busy").subList(0, AGAIN));
      assertThat(evictable("busy")).isEqualTo(TARGETS - (FULL_BATCH - 1));

      first.release();
      second.awaitWaiters(1);
      assertThat(evictable("busy")).isEqualTo(TARGETS - AGAIN);
    }
    client.awaitDrained();
    assertThat(evictable("busy")).isEqualTo(TARGETS);
  }

  @Test
  void aDrainThatDiesAfterRestoringTtlsDoublesNothingAndForgetsNobody() throws Exception {
    var likes =
        IntStream.range(1, FULL_BATCH)
            .mapToObj(n -> BulkLikes.like(client, "orphan-" + n, "ada"))
            .toList();
    // Cached beforehand, they all go into one entry.
    BulkLikes.send(
        client,
        likes.stream()
            .map(like -> client.change("add", like.getString("id"), "view").put("delta", 0))
            .toList());
    client.awaitDrained();
    try (var row = new CountLock(sql);
        var table = new CountLock(sql)) {
      row.lockRows("first-gate");
      BulkLikes.send(
          client,
          Lists.newArrayList(
              Iterables.concat(likes, List.of(client.change("add", "first-gate", "view")))));
      row.awaitWaiters(1);
      // This lock comes between the commit and the reading of the counts to resync.
      var locking =
          new FutureTask<>(
              () -> {
                table.lockTable();
                return true;
              });
      new Thread(locking).start();
      row.awaitWaiters(2);
      row.release();
      locking.get(10, TimeUnit.SECONDS);
      Waiting.until(
          "most have their TTL back",
          Duration.ofSeconds(5),
          () -> evictable("orphan") > FULL_BATCH / 2);
      gateway.kill();
    }
    StoreBackdoor.evict(redis, "orphan-*0");
    gateway.start();

    assertThat(BulkLikes.send(client, likes))
        .allMatch(
            target ->
                !target.getBoolean("changed")
                    && target.getJsonObject("counts").getLong("like") == 1);
    client.awaitDrained();
    assertThat(evictable("orphan")).isEqualTo(StoreBackdoor.cachedKeys(redis, "orphan-*").size());
    assertThat(sql.number("SELECT sum(value) FROM tallygate.counts WHERE id LIKE 'orphan-%'"))
        .isEqualTo(likes.size());
  }

  @Test
  void everyCountThatDiffersFromPostgresIsCorrected() {
    viewEach("skewed");
    client.awaitDrained();
    for (int n = 0; n < TARGETS; n += 50) {
      StoreBackdoor.skewCounts(sql, "skewed-" + n, 40);
    }

    viewEach("skewed");
    client.awaitDrained();

    List<JsonObject> shown = viewEach("skewed");
    for (int n = 0; n < TARGETS; n++) {
      assertThat(shown.get(n).getJsonObject("counts").getLong("view"))
          .isEqualTo(n % 50 == 0 ? 43 : 3);
    }
  }

  private static List<JsonObject> viewEach(String name) {
    return BulkLikes.send(client, views(name));
  }

  private static List<JsonObject> views(String name) {
    return IntStream.range(0, TARGETS)
        .mapToObj(n -> client.change("add", name + "-" + n, "view"))
        .toList();
  }

  private static long evictable(String name) {
    return redis.number("EVAL", COUNT_EVICTABLE, 0, StoreBackdoor.keyPattern(name + "-*"));
  }
}

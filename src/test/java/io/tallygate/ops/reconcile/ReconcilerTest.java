package io.tallygate.ops.reconcile;

import static io.tallygate.testing.BulkLikes.like;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TestStore;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The reconciler repairs a wrong count in either store, and nothing else. */
@Tag("slow")
class ReconcilerTest {
  private static final Duration HEAL_LIMIT = Duration.ofSeconds(5);

  /** Enough that a job takes several steps in each store. */
  private static final int TARGETS = 1200;

  private static Sql sql;
  private static RedisCommands redis;
  private static GatewayProcess gateway;
  private static Client client;

  @BeforeAll
  static void start() {
    sql = new Sql(TestServers.newDatabase());
    redis = new RedisCommands(TestServers.newRedis());
    var config = "{ redis: { partitions: 2 }, reconcile: { at: off } }";
    gateway = GatewayProcess.of(sql.url(), redis.url()).config(config).start();
    client = gateway.client();
    BulkLikes.send(
        client, IntStream.range(0, TARGETS).mapToObj(n -> like(client, id(n), "ada")).toList());
    client.awaitDrained();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void aWrongCountInPostgresIsRepaired() {
    storeLikes("skewed", 3);
    StoreBackdoor.skewCounts(sql, "skewed", 40);

    assertThat(repaired()).isOne();

    assertHealed("skewed", 3);
  }

  @Test
  void aWrongCountThatReachedTheCacheIsRepairedInBoth() {
    storeLikes("spread", 3);
    StoreBackdoor.skewCounts(sql, "spread", -40);
    storeLikes("spread", 4);
    assertThat(client.read("spread").count("like")).isEqualTo(-36);

    assertThat(repaired()).isBetween(1L, 2L);

    assertHealed("spread", 4);
  }

  @Test
  void aDeletedCountComesBack() {
    storeLikes("deleted", 3);
    StoreBackdoor.deleteCounts(sql, "deleted");

    assertThat(repaired()).isOne();

    assertHealed("deleted", 3);
  }

  @Test
  void aWrongCountInRedisIsRepaired() {
    storeLikes("stale", 1);
    var keys = StoreBackdoor.cachedKeys(redis, "stale");
    keys.forEach(key -> redis.text("COPY", key, "copy-of-" + key));
    storeLikes("stale", 3);
    keys.forEach(key -> redis.text("RENAME", "copy-of-" + key, key));
    assertThat(client.read("stale").count("like")).isOne();

    assertThat(repaired()).isOne();

    assertHealed("stale", 3);
    assertThat(client.read("stale", BulkLikes.fan(2)).mine()).containsExactly("like");
  }

  @Test
  void underTrafficNothingIsRepaired() {
    var stop = new AtomicBoolean();
    var traffic =
        Concurrently.start(
            3,
            thread ->
                thread == 0 ? writePastTheCacheUntil(stop) : writeUntil(stop, new Random(thread)));
    List<JsonObject> jobs;
    try {
      jobs = Stream.generate(() -> ReconcileJobs.run(client)).limit(6).toList();
    } finally {
      stop.set(true);
    }

    assertThat(traffic.join()).allMatch(batches -> batches > 1);
    client.awaitDrained();
    assertThat(jobs).extracting(job -> job.getLong("repaired")).containsOnly(0L);
    assertThat(jobs).allMatch(job -> job.getLong("checked") >= TARGETS);
  }

  @Test
  void theCommandRepairsAndReports() {
    storeLikes("commanded", 2);
    StoreBackdoor.skewCounts(sql, "commanded", 1);

    var result = gateway.jvmFlags(ProductLog.FLAG).run("reconcile");

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out()).matches("checked \\d{4,}\\Rrepaired 1\\R");
    assertHealed("commanded", 2);
  }

  private static int writeUntil(AtomicBoolean stop, Random random) {
    int batches = 0;
    for (; !stop.get(); batches++) {
      BulkLikes.send(client, Stream.generate(() -> randomChange(random)).limit(20).toList());
    }
    return batches;
  }

  /** Stores likes as an import does, so the cached count is stale until it is invalidated. */
  private static int writePastTheCacheUntil(AtomicBoolean stop) {
    var addition =
        """
      WITH added AS (UPDATE tallygate.count_rows SET value = value + 1 WHERE target = ? RETURNING *)
      INSERT INTO tallygate.repair_markers (partition, type, target) SELECT ?, type, target FROM added
      """;
    client.durable().add("bypassed", "view", 1);
    int writes = 0;
    for (; !stop.get(); writes++) {
      client.read("bypassed");
      sql.run(addition, "bypassed", TestStore.POST.target("bypassed").partitionHash() % 2);
    }
    return writes;
  }

  private static JsonObject randomChange(Random random) {
    var id = id(random.nextInt(random.nextBoolean() ? 5 : TARGETS));
    var change =
        switch (random.nextInt(4)) {
          case 0 -> client.change("add", id, "view");
          case 1 -> client.change("unreact", id, "like");
          case 2 -> client.change("react", id, "dislike");
          default -> client.change("react", id, "like");
        };
    return change.put("user", BulkLikes.fan(random.nextInt(20)));
  }

  private static void storeLikes(String id, int fans) {
    BulkLikes.byFans(client, id, 0, fans);
    client.awaitDrained();
  }

  private static long repaired() {
    return ReconcileJobs.run(client).getLong("repaired");
  }

  private static void assertHealed(String id, long likes) {
    assertThat(sql.count("post", id, "like")).isEqualTo(likes);
    Waiting.until(id + " shows " + likes, HEAL_LIMIT, () -> client.read(id).count("like") == likes);
    assertThat(repaired()).as("by a second job").isZero();
  }

  private static String id(int number) {
    return "post " + number;
  }
}

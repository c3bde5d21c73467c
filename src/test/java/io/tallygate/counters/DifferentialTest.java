package io.tallygate.counters;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.config.Settings;
import io.tallygate.counters.Comparison.Side;
import io.tallygate.model.TypeRegistry;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Two gateways that share a Redis, a gateway with no Redis, and an oracle in memory all give the
 * same answers to the same random requests.
 */
@Tag("slow")
class DifferentialTest {
  private static final int ROUNDS = 3;
  private static final int STEPS_PER_ROUND = 70;
  private static final Duration RELOAD_TIMEOUT = Duration.ofSeconds(15);

  private static final String CONFIG =
      RandomChanges.CONFIG + "redis: { partitions: 2, cacheTtl: 1s }\n";

  private static TypeRegistry types;
  private static RedisCommands redis;
  private static List<Sql> databases;
  private static List<GatewayProcess> gateways;
  private static List<Side> cached;
  private static Side direct;

  /** What happens to the cache before each round. */
  enum Reload {
    NONE,
    FLUSH,
    EXPIRY
  }

  @BeforeAll
  static void start() throws IOException {
    var file = Files.writeString(Cleanup.temporaryFolder().resolve("settings.yaml"), CONFIG);
    types = Settings.load(Map.of("TALLYGATE_CONFIG", file.toString())).types();
    redis = new RedisCommands(TestServers.newRedis());
    databases = List.of(new Sql(TestServers.newDatabase()), new Sql(TestServers.newDatabase()));
    gateways =
        List.of(
            GatewayProcess.of(databases.get(0).url(), redis.url()),
            GatewayProcess.of(databases.get(0).url(), redis.url()),
            GatewayProcess.of(databases.get(1).url(), null));
    gateways.forEach(gateway -> gateway.config(CONFIG).launch());
    gateways.forEach(GatewayProcess::awaitReady);
    cached =
        List.of(
            new Side("first with Redis", gateways.get(0).client()),
            new Side("second with Redis", gateways.get(1).client()));
    direct = new Side("without Redis", gateways.get(2).client());
  }

  @AfterAll
  static void stop() {
    gateways.forEach(GatewayProcess::close);
  }

  /** With 140 users and as many keys, a target is too large for all its members to be loaded. */
  @ParameterizedTest(name = "seed {0}, {1} users and keys to start with, reload: {2}")
  @CsvSource({"1, 0, NONE", "2, 0, FLUSH", "3, 3, FLUSH", "4, 140, FLUSH", "5, 140, EXPIRY"})
  void allAnswerAlike(long seed, int population, Reload reload) {
    var start = Instant.now();
    var random = new Random(seed);
    var ids = List.of("run" + seed + "-a", "run" + seed + "-b", "run" + seed + "-c");
    var changes = new RandomChanges(random, ids, start);
    var compare = new Comparison(new Oracle(types, start));

    compare.writeAll(changes.population(population), List.of(cached.get(0), direct));
    for (int round = 0; round < ROUNDS; round++) {
      reload(reload, "run" + seed + "-*");
      for (int step = 0; step < STEPS_PER_ROUND; step++) {
        step(compare, changes, random);
      }
    }

    cached.get(0).client().awaitDrained();
    for (String type : RandomChanges.TYPES) {
      databases.forEach(sql -> ids.forEach(id -> compare.stored(type, id, sql)));
    }
    assertThat(cached.get(0).client().status().body().getLong("deadLetters")).isZero();
  }

  /** Writes through one of the gateways with Redis, and at once reads through the other. */
  private static void step(Comparison compare, RandomChanges changes, Random random) {
    int writer = random.nextInt(2);
    var writers = List.of(direct, cached.get(writer));
    var readers = List.of(cached.get(1 - writer), direct);
    if (random.nextInt(4) == 0) {
      compare.writeAll(changes.batch(), writers);
      var ids = List.of(changes.id(), changes.id(), changes.id());
      compare.feed(changes.type(), ids, changes.userOrNone(), readers);
    } else {
      var change = changes.next();
      compare.write(change, writers);
      compare.read(
          change.getString("type"), change.getString("id"), change.getString("user"), readers);
    }
  }

  private void reload(Reload reload, String idPattern) {
    if (reload == Reload.FLUSH) {
      cached.get(0).client().awaitDrained();
      redis.text("FLUSHALL");
      awaitCacheInUse();
    } else if (reload == Reload.EXPIRY) {
      Waiting.until(
          "the targets have expired",
          RELOAD_TIMEOUT,
          () -> StoreBackdoor.cachedKeys(redis, idPattern).isEmpty());
    }
  }

  /** A flush is a fault, and answers may be stale until every partition has a new epoch. */
  @BeforeEach
  void awaitCacheInUse() {
    awaitFreshAnswers();
    // A gateway that still held a stored change at the flush may say so in its next heartbeat.
    cached.get(0).client().awaitDrained();
    awaitFreshAnswers();
  }

  private static void awaitFreshAnswers() {
    var probes = IntStream.range(0, 16).mapToObj(n -> "probe-" + n).toList();
    for (Side side : cached) {
      Waiting.until(
          "no answer is degraded",
          RELOAD_TIMEOUT,
          () ->
              side.client().feed(probes, null).items().stream()
                  .allMatch(item -> item.containsKey("counts") && !item.containsKey("degraded")));
    }
  }
}

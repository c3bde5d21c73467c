package io.tallygate.bench;

import io.tallygate.bench.Wrk.Answers;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Jvm;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A gateway under load, with a Redis and a PostgreSQL of its own. */
final class Tallygate implements AutoCloseable {
  static final List<String> POSTGRES_SETTINGS =
      List.of("fsync=on", "shared_buffers=1GB", "max_wal_size=4GB");

  private static final Duration SETTLE_LIMIT = Duration.ofMinutes(3);
  private static final int SEED_BATCH = 500;
  private static final int SEED_BACKLOG = 100 * SEED_BATCH;

  private static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote, write: users }
          dislike: { kind: reaction, group: vote }
          collect: { kind: reaction }
          view:    { kind: tally }
      http: { idleTimeout: 1h, maxConnections: 200000 }
      """;

  private final IdleConnections idle = new IdleConnections();
  private final TestPostgres postgres =
      TestPostgres.start(POSTGRES_SETTINGS.toArray(String[]::new));
  private final TestRedis redis = TestRedis.start();
  private final GatewayProcess gateway = GatewayProcess.of(postgres.url(), redis.url());
  private final Client client = gateway.client();
  private final Workload workload;
  private final Wrk wrk;
  private ExpectedTotal expected;

  private Tallygate(Workload workload, Wrk wrk) {
    this.workload = workload;
    this.wrk = wrk;
    boolean countsLikes = workload.request().counter().equals("like");
    expected = ExpectedTotal.exactly(countsLikes ? workload.earlierLikes() : 0);
  }

  static Tallygate start(Workload workload, Wrk wrk, Jvm jvm, String moreSettings) {
    var tallygate = new Tallygate(workload, wrk);
    tallygate.gateway.config(CONFIG + moreSettings).jvm(jvm).start();
    if (workload.earlierLikes() > 0) {
      tallygate.storeEarlierLikes();
      tallygate.redis.command("FLUSHALL");
    }
    tallygate.awaitRedis();
    return tallygate;
  }

  /** Each later run checks that they are still open. */
  void openIdleConnections(int count) {
    idle.open(gateway.port(), count);
  }

  Run run(Duration length) {
    return run(length, null);
  }

  /** Times the load until all of it is in PostgreSQL, then checks what is stored there. */
  Run run(Duration length, @Nullable Members members) {
    var run = Run.measure(List.of(gateway, redis, postgres), () -> sendAndDrain(length, members));
    idle.checkStillOpen();
    expected = expected.after(run.answers(), workload.request().gain());
    expected.check(storedTotal());
    return run;
  }

  /** Kills Redis just before the run, so that the time to notice is part of it. */
  Run runWithRedisDead(Duration length) {
    redis.kill();
    var run = run(length);
    redis.restartEmpty();
    awaitRedis();
    return run;
  }

  /** Lets the gateway exit by itself, so that a profiler in its JVM can write its file. */
  @Override
  public void close() {
    try (postgres;
        redis;
        gateway;
        idle) {
      gateway.terminate();
    }
  }

  private Answers sendAndDrain(Duration length, @Nullable Members members) {
    var request = workload.request();
    var answers =
        wrk.send(
            gateway.url(), request.method(), request.path(), workload.targets(), length, members);
    if (gateway.process().isEmpty()) {
      throw new BenchException("The gateway died:\n" + gateway.log());
    }
    client.awaitDrained(SETTLE_LIMIT);
    return answers;
  }

  private long storedTotal() {
    var query = "SELECT coalesce(sum(value), 0) FROM tallygate.counts WHERE counter = ?";
    return postgres.sql().number(query, workload.request().counter());
  }

  private void awaitRedis() {
    Waiting.until(
        "the gateway uses Redis",
        SETTLE_LIMIT,
        () -> "up".equals(client.status().body().getString("redis")));
  }

  private void storeEarlierLikes() {
    int total = workload.earlierLikes();
    for (int sent = 0; sent < total; ) {
      int end = Math.min(sent + SEED_BATCH, total);
      confirm(IntStream.range(sent, end).mapToObj(this::earlierLike).toList());
      sent = end;
      if (sent % SEED_BACKLOG == 0 || sent == total) {
        client.awaitDrained(SETTLE_LIMIT);
      }
    }
  }

  private void confirm(List<JsonObject> changes) {
    for (var result : client.changes(changes).results()) {
      if (result.getInteger("status") != 200) {
        throw new BenchException("An earlier like was refused: " + result);
      }
    }
  }

  /** Its user sorts among those of the load, so that new rows land all over the index. */
  private JsonObject earlierLike(int number) {
    var user = Integer.toUnsignedString(Integer.reverse(number)) + "-earlier";
    return client.change("react", "" + (number % workload.targets() + 1), "like").put("user", user);
  }
}

package io.tallygate.platform.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a gateway says of itself, in its metrics and in a JSON log. */
@Tag("slow")
class MetricsTest {
  private static final String REQUESTS = "tallygate_http_request_seconds_count";
  private static final String LIKE = "PUT /v1/targets/{type}/{id}/reactions/{counter}";

  private static TestPostgres postgres;
  private static TestRedis redis;
  private static GatewayProcess gateway;
  private static Client client;

  @BeforeAll
  static void start() {
    postgres = TestPostgres.start();
    redis = TestRedis.start();
    gateway =
        GatewayProcess.of(postgres.url(), redis.url())
            .config("reconcile: { at: off }")
            .setting("TALLYGATE_LOG_FORMAT", "json")
            .jvmFlags(ProductLog.FLAG)
            .start();
    client = gateway.client();
  }

  @AfterAll
  static void stop() {
    gateway.close();
    redis.close();
    postgres.close();
  }

  @Test
  void requestsGoByRouteAndStatusAndNeverByWhatTheCallerSent() {
    var before = MetricsScrape.of(client);

    client.react("chosen-id", "like", "chosen-user");
    client.react("chosen-id", "chosen-counter", "chosen-user");
    client.call("CHOSEN", "/chosen-path");
    client.changes(List.of(client.change("react", "chosen-id", "chosen-counter")));

    var after = MetricsScrape.of(client);
    assertThat(rise(before, after, REQUESTS, "public", LIKE, "200")).isOne();
    assertThat(rise(before, after, REQUESTS, "public", LIKE, "404")).isOne();
    assertThat(rise(before, after, REQUESTS, "public", "none", "404")).isOne();
    assertThat(rise(before, after, REQUESTS, "admin", "GET /metrics")).isOne();
    assertThat(rise(before, after, "tallygate_refusals_total", "unknown_counter")).isEqualTo(2);
    assertThat(after.text()).doesNotContainIgnoringCase("chosen");
  }

  @Test
  void aColdTargetMissesOnceAndItsBatchesAreMeasured() {
    client.awaitDrained();
    var before = MetricsScrape.of(client);

    BulkLikes.byFans(client, "cold", 0, 30);
    client.read("cold");
    client.awaitDrained();

    var after = MetricsScrape.of(client);
    assertThat(rise(before, after, "tallygate_cache_misses_total")).isEqualTo(30);
    assertThat(rise(before, after, "tallygate_batch_size_sum", "lookup")).isEqualTo(30);
    assertThat(rise(before, after, "tallygate_batch_size_sum", "cache")).isGreaterThan(30);
    assertThat(rise(before, after, "tallygate_batch_size_sum", "drain")).isGreaterThanOrEqualTo(30);
  }

  @Test
  void deadLettersRepairsAndFailedJobsAreCounted() {
    var sql = postgres.sql();
    StoreBackdoor.refuseBannedUsers(sql);
    client.react("wrong", "like", "ada");
    client.react("wrong", "like", "banned");
    client.awaitDrained();
    StoreBackdoor.skewCounts(sql, "wrong", 5);

    long repaired = ReconcileJobs.run(client).getLong("repaired");
    sql.run("UPDATE tallygate.jobs SET state = 'failed'");

    await(now -> now.sum("tallygate_dead_letters") == 1 && now.sum("tallygate_failed_jobs") == 1);
    assertThat(MetricsScrape.of(client).sum("tallygate_repairs_total", "reconcile"))
        .isPositive()
        .isEqualTo((double) repaired);
  }

  @Test
  void scrapesGoOnWhileTheStoresFreezeAndShowTheOutage() {
    client.durable().react("warm", "like", "ada");
    postgres.freeze();
    try {
      BulkLikes.byFans(client, "warm", 0, 7);
      await(
          now ->
              now.sum("tallygate_postgres_up") == 0
                  && now.sum("tallygate_backlog_changes") >= 7
                  && now.sum("tallygate_kept_changes") >= 7
                  && now.sum("tallygate_backlog_age_seconds") > 1);
      redis.freeze();
      await(
          now ->
              now.sum("tallygate_redis_breaker_open", redis.address()) == 1
                  && now.sum("tallygate_redis_up") == 0);
    } finally {
      postgres.thaw();
      redis.thaw();
    }

    await(
        now ->
            now.sum("tallygate_postgres_up") + now.sum("tallygate_redis_up") == 2
                && now.sum("tallygate_redis_breaker_open") == 0
                && now.sum("tallygate_backlog_changes") == 0
                && now.sum("tallygate_backlog_age_seconds") == 0);
    StoreBackdoor.awaitInvalidations(postgres.sql());
    assertThat(gateway.log().lines().map(JsonObject::new))
        .filteredOn(entry -> entry.getString("level").equals("WARN"))
        .extracting(entry -> entry.getString("formattedMessage"))
        .anyMatch(message -> message.startsWith("PostgreSQL is down: "));
  }

  private static double rise(
      MetricsScrape before, MetricsScrape after, String name, String... labelValues) {
    return after.sum(name, labelValues) - before.sum(name, labelValues);
  }

  private static void await(Predicate<MetricsScrape> condition) {
    Waiting.until(
        "a scrape shows it",
        Duration.ofSeconds(30),
        () -> condition.test(MetricsScrape.of(client)));
  }
}

package io.tallygate.counters.drain;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.GatewayStatus;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.Reply;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Redis belongs to one history of one database. */
@Tag("slow")
@RunsInBackground
class OwningDatabaseTest {
  private static final String CONFIG =
      """
      types:
        post:
          like:  { kind: reaction, events: true }
          stock: { kind: exact }
      """;

  private final Sql sql = new Sql(TestServers.newDatabase());
  private final TestRedis redis = TestRedis.start();
  private final List<GatewayProcess> gateways = new ArrayList<>();
  private final GatewayProcess gateway = gatewayOn(sql);
  private final Client client = gateway.client();

  @AfterEach
  void stop() {
    gateways.forEach(GatewayProcess::close);
    redis.close();
  }

  @Test
  void otherDatabasesKeepToThemselvesAlsoWhenRedisComesBackEmpty() {
    gateway.start().client().durable().react("shared", "like", "first");
    gateway.terminate();
    Sql copy = copyOf(sql);
    var unrelated = new Sql(TestServers.newDatabase());
    gateway.start();
    assertThat(gatewayOn(copy).run("migrate", "--repartition").err())
        .contains("Cannot repartition", "another copy of this database");
    GatewayProcess onCopy = gatewayOn(copy).launch();
    GatewayProcess onUnrelated = gatewayOn(unrelated).start();
    GatewayStatus.awaitRedisDown(onCopy.awaitReady().client(), "another copy of this database");
    GatewayStatus.awaitRedisDown(onUnrelated.client(), "another database");

    BulkLikes.byFans(client, "shared", 0, 300);
    redis.restartEmpty();
    GatewayStatus.awaitCacheInUse(client, "shared");
    BulkLikes.byFans(client, "shared", 300, 600);
    assertThat(onCopy.client().react("shared", "like", "copy's").count("like")).isEqualTo(2);
    assertThat(onUnrelated.client().react("shared", "like", "other's").count("like")).isOne();
    client.awaitDrained();

    assertThat(Stream.of(sql, copy, unrelated).map(each -> each.count("post", "shared", "like")))
        .containsExactly(601L, 2L, 1L);
    assertThat(client.read("shared").count("like")).isEqualTo(601);
    assertThat(onUnrelated.log()).contains("Redis is down: it belongs to another database");
  }

  @Test
  void aBacklogWaitsForItsOwnDatabase() throws SQLException {
    gateway.start().client().durable().react("waiting", "like", "first");
    leaveBacklog("waiting", 50);
    var unrelated = new Sql(TestServers.newDatabase());

    GatewayProcess stranger = gatewayOn(unrelated).start();
    GatewayStatus.awaitRedisDown(stranger.client(), "holds writes for it");
    assertThat(stranger.client().status().body().getLong("backlog")).isZero();
    gateway.start().client().awaitDrained();

    assertThat(sql.count("post", "waiting", "like")).isEqualTo(51);
    assertThat(unrelated.count("post", "waiting", "like")).isZero();
  }

  @Test
  void aRestoreTakesTheBacklogAndShowsNothingThatItLacks() throws SQLException {
    gateway.start().client().durable().react("restored", "like", "kept");
    setStock(10);
    gateway.terminate();
    Sql backup = copyOf(sql);
    gateway.start();
    BulkLikes.byFans(client.durable(), "lost", 0, 20);
    client.durable().unreact("restored", "like", "kept");
    List.of(9, 8, 7).forEach(this::setStock);
    String cursor = client.call("GET", "/v1/events?limit=200").body().getString("next");
    leaveBacklog("restored", 5);

    Client restored = gatewayOn(backup).start().client();
    assertThat(restored.read("lost").count("like")).isZero();
    GatewayStatus.awaitCacheInUse(restored, "restored");

    assertThat(restored.read("lost").count("like")).isZero();
    Reply shown = restored.read("restored", "kept");
    assertThat(List.of(shown.count("like"), shown.count("stock"))).containsExactly(6L, 10L);
    assertThat(shown.mine()).containsExactly("like");
    assertThat(restored.withQuery("cursor", cursor).call("GET", "/v1/events").items())
        .extracting(event -> event.getString("user"))
        .containsAll(IntStream.range(0, 5).mapToObj(BulkLikes::fan).toList());
  }

  @Test
  void aRepartitionStoresTheBacklogAndIsRefusedOnAnotherRedis() throws SQLException {
    gateway.start().client().durable().react("stranded", "like", "first");
    leaveBacklog("stranded", 5);
    sql.run("UPDATE tallygate.gateways SET seen_at = seen_at - interval '2 minutes'");

    ChildProcess.Result elsewhere =
        gatewayOn(sql)
            .setting("TALLYGATE_REDIS_URL", redis.url() + "/1")
            .run("migrate", "--repartition");

    assertThat(elsewhere.err()).hasLineCount(1).contains("did not stop cleanly");
    assertThat(gateway.run("migrate", "--repartition").exitCode()).isZero();
    assertThat(sql.count("post", "stranded", "like")).isEqualTo(6);
    assertThat(redis.command("KEYS", "*")).isEmpty();
  }

  @Test
  void aBacklogThatNamesNoOwnerGoesToTheDatabaseThatKnowsItsEpoch() throws SQLException {
    gateway.start().client().durable().react("unnamed", "like", "first");
    leaveBacklog("unnamed", 5);
    redis.command("HDEL", redis.command("KEYS", "*:state"), "owner", "heartbeats");

    GatewayStatus.awaitRedisDown(
        gatewayOn(new Sql(TestServers.newDatabase())).start().client(), "version 0.1");
    GatewayStatus.awaitCacheInUse(gateway.start().client(), "unnamed");

    assertThat(sql.count("post", "unnamed", "like")).isEqualTo(6);
  }

  @Test
  void aStreamThatHasLostItsStateIsStillDrained() throws SQLException {
    gateway.start().client().durable().react("stateless", "like", "first");
    try (var lock = StoreBackdoor.blockWrites(sql)) {
      client.react("stateless", "like", "second");
      lock.awaitWaiter();
      redis.command("DEL", redis.command("KEYS", "*:state"));
    }

    GatewayStatus.awaitCacheInUse(client, "stateless");
    client.awaitDrained();
    assertThat(client.read("stateless").count("like")).isEqualTo(2);
  }

  /** Kills the gateway, with likes of a cached target that only Redis has. */
  private void leaveBacklog(String id, int likes) throws SQLException {
    client.read(id);
    try (var lock = StoreBackdoor.blockWrites(sql)) {
      BulkLikes.byFans(client, id, 0, likes);
      lock.awaitWaiter();
      gateway.kill();
    }
  }

  private void setStock(int total) {
    var reply =
        client.call(
            "PUT", client.target("restored") + "/counters/stock", JsonObject.of("total", total));
    assertThat(reply.status()).isEqualTo(200);
  }

  /** The original must have no connections. */
  private static Sql copyOf(Sql original) {
    var copy = new Sql(TestServers.newDatabase());
    var elsewhere = new Sql(TestServers.newDatabase());
    String name = copy.column("SELECT current_database()").get(0);
    elsewhere.run("DROP DATABASE " + name);
    elsewhere.run(
        "CREATE DATABASE "
            + name
            + " TEMPLATE "
            + original.column("SELECT current_database()").get(0));
    return copy;
  }

  private GatewayProcess gatewayOn(Sql database) {
    var described =
        GatewayProcess.of(database.url(), redis.url()).config(CONFIG).jvmFlags(ProductLog.FLAG);
    gateways.add(described);
    return described;
  }
}

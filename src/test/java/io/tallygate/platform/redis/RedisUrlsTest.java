package io.tallygate.platform.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.Certificate;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.GatewayStatus;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TcpRelay;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The addresses that providers hand out. */
@Tag("slow")
class RedisUrlsTest {
  private final Sql sql = new Sql(TestServers.newDatabase());
  private final GatewayProcess gateway = GatewayProcess.of(sql.url(), null);
  private final List<AutoCloseable> started = new ArrayList<>(List.of(gateway));

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable each : started) {
      each.close();
    }
  }

  @Test
  void aValkeyUrlWithAnUnderscoreAndADatabaseNumber() {
    TestRedis redis = keep(TestRedis.start());
    gateway.jvmFlags(
        "-Djdk.net.hosts.file="
            + ImportExportFixture.file(Loopback.HOST + " my_cache localhost\n"));

    assertServes("valkey://my_cache:" + redis.port() + "/3");

    assertThat(redis.command("INFO", "keyspace")).contains("db3:").doesNotContain("db0:");
  }

  @Test
  void sentinelsWithAPasswordOfTheirOwn() {
    TestRedis master = keep(TestRedis.start("requirepass for-data"));
    TestRedis sentinel =
        keep(
            master.startSentinel(
                "main", "sentinel auth-pass main for-data", "requirepass for-sentinels"));
    gateway.setting("TALLYGATE_REDIS_SENTINEL_PASSWORD", "for-sentinels");

    assertServes("redis-sentinel://:for-data@" + sentinel.address() + "/main/2");

    assertThat(master.command("INFO", "keyspace")).contains("db2:");
  }

  @Test
  void aPlainUrlThatNamesAClusterNodeWithoutTheSlot() {
    TestRedis empty = keep(TestRedis.startClusterNode());
    TestRedis full = keep(TestRedis.startClusterNode());
    full.command("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
    empty.command(
        "CLUSTER",
        "MEET",
        Loopback.HOST,
        full.port(),
        full.command("CONFIG", "GET", "cluster-port").lines().toList().get(1));

    assertServes(empty.url());
  }

  @Test
  void aClusterThatAnnouncesAddressesIsCheckedAgainstTheNameInTheUrl() {
    var certificate = Certificate.create("dns:localhost");
    int port = Loopback.freePort();
    TestRedis node =
        keep(
            TestRedis.startClusterNode(
                "tls-port " + port,
                "tls-cert-file " + certificate.file(),
                "tls-key-file " + certificate.keyFile(),
                "tls-ca-cert-file " + certificate.file(),
                "tls-auth-clients no",
                "tls-cluster yes",
                "cluster-announce-ip " + Loopback.HOST));
    node.command("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
    gateway.config("redis: { caFile: '" + certificate.file() + "' }");

    assertServes("valkeys-cluster://localhost:" + port);

    gateway
        .setting("TALLYGATE_REDIS_URL", "rediss-cluster://" + Loopback.HOST + ":" + port)
        .restart();
    GatewayStatus.awaitRedisDown(gateway.client(), "subject alternative names");
  }

  @Test
  void anAddressThatMovesToTheNewPrimary() {
    TestRedis old = keep(TestRedis.start());
    TestRedis next = keep(TestRedis.start());
    TcpRelay address = keep(TcpRelay.to(old));
    assertServes(address.url());

    address.redirect(next);
    old.command("REPLICAOF", Loopback.HOST, next.port());

    Waiting.until(
        "the new primary gets writes",
        Duration.ofSeconds(20),
        () ->
            !GatewayStatus.isDegraded(gateway.client().add("served", "view", 1))
                && next.command("INFO", "commandstats").contains("xadd"));
  }

  private void assertServes(String url) {
    Client client = gateway.setting("TALLYGATE_REDIS_URL", url).start().client();
    GatewayStatus.awaitCacheInUse(client, "served");
    assertThat(GatewayStatus.isDegraded(client.durable().react("served", "like", "ada"))).isFalse();
    assertThat(sql.count("post", "served", "like")).isOne();
  }

  private <T extends AutoCloseable> T keep(T server) {
    started.add(server);
    return server;
  }
}

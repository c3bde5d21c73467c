package io.tallygate.testing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.tallygate.app.dev.Loopback;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.exceptions.JedisConnectionException;

/**
 * Checks that the test servers really break as told, since a fault test proves nothing otherwise.
 */
@Tag("slow")
class FixtureTest {
  @Test
  void newStoresShareNothing() {
    new Sql(TestServers.newDatabase()).run("CREATE TABLE taken ()");
    new RedisCommands(TestServers.newRedis()).text("SET", "taken", 1);

    assertThat(new Sql(TestServers.newDatabase()).column("SELECT to_regclass('taken')"))
        .containsNull();
    assertThat(new RedisCommands(TestServers.newRedis()).number("DBSIZE")).isZero();
  }

  @Test
  void redisComesBackWithItsOlderCopyOrEmpty() {
    try (var redis = TestRedis.start("requirepass secret")) {
      redis.command("SET", "likes", 1);
      redis.save();
      redis.command("SET", "likes", 2);

      redis.restartFromSave();
      assertThat(redis.command("GET", "likes")).isEqualTo("1");
      redis.restartEmpty();
      assertThat(redis.command("DBSIZE")).isEqualTo("0");
    }
  }

  @Test
  void postgresKeepsItsCommitsWhenKilledOrCrashed() {
    try (var postgres = TestPostgres.start()) {
      postgres.sql().run("CREATE TABLE likes AS SELECT 7 AS total");

      postgres.kill();
      postgres.restart();
      postgres.freeze();
      postgres.restart();

      assertThat(postgres.sql().number("SELECT total FROM likes")).isEqualTo(7);
    }
  }

  @Test
  void frozenPostgresHaltsOpenConnectionsToo() throws Exception {
    try (var postgres = TestPostgres.start();
        var connection = postgres.sql().connect()) {
      postgres.freeze();

      assertThat(connection.isValid(1)).isFalse();
      postgres.thaw();
      assertThat(postgres.sql().number("SELECT 1")).isOne();
    }
  }

  @Test
  void heldCommandRunsOnlyOnRelease() throws Exception {
    try (var redis = TestRedis.start();
        var relay = TcpRelay.to(redis)) {
      relay.hold();
      var reply = CompletableFuture.supplyAsync(() -> new RedisCommands(relay.url()).text("PING"));

      assertThatThrownBy(() -> reply.get(300, MILLISECONDS)).isInstanceOf(TimeoutException.class);
      relay.release();
      assertThat(reply.get(10, SECONDS)).isEqualTo("PONG");
    }
  }

  @Test
  void cutRelayCarriesNothingUntilReleased() {
    try (var redis = TestRedis.start();
        var relay = TcpRelay.to(redis)) {
      var throughRelay = new RedisCommands(relay.url());
      relay.cut();

      assertThatThrownBy(() -> throughRelay.text("INCR", "likes"))
          .isInstanceOf(JedisConnectionException.class);
      relay.release();
      assertThat(throughRelay.number("INCR", "likes")).isOne();
    }
  }

  @Test
  void clientSendsOnceWhenItsConnectionDrops() throws IOException {
    var received = new CopyOnWriteArrayList<String>();
    int port = Loopback.freePort();
    var server = HttpServer.create(Loopback.address(port), 0);
    server.createContext(
        "/",
        exchange -> {
          received.add(exchange.getRequestURI().toString());
          if (received.size() == 1) {
            exchange.sendResponseHeaders(204, -1);
          }
          exchange.close();
        });
    server.start();
    try {
      var client = new Client(port, port, "key", "key").withTimeout(Duration.ofSeconds(5));

      assertThat(client.call("GET", "/bad/%FF/..").status()).isEqualTo(204);
      assertThat(client.read("a/b c", "ada").status()).isZero();
      assertThat(received).containsExactly("/bad/%FF/..", "/v1/targets/post/a%2Fb%20c?user=ada");
    } finally {
      server.stop(0);
    }
  }
}

package io.tallygate.chaos;

import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.Relay;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Gateways over one PostgreSQL and one Redis setup, all of which may be broken. */
final class Deployment implements AutoCloseable {
  private static final Duration NOTICE_LIMIT = Duration.ofSeconds(30);

  private final RedisSetup redis;
  private final List<Site> sites;
  private TestPostgres postgres;

  /**
   * A gateway with its own network to the stores.
   *
   * @param toRedis carries traffic only to a single Redis without TLS, because the others name
   *     their own addresses
   */
  record Site(GatewayProcess gateway, Relay toPostgres, Relay toRedis) {
    Client client() {
      return gateway.client();
    }

    /** Waits until the gateway says that {@code redis} or {@code postgres} is in this state. */
    void await(String store, String state) {
      Waiting.until(
          "%s is %s for the gateway on port %d".formatted(store, state, gateway.port()),
          NOTICE_LIMIT,
          () -> state.equals(client().status().body().getString(store)));
    }

    void cutOffFromPostgres() {
      toPostgres.cut();
      await("postgres", "down");
    }
  }

  /**
   * Describes the gateways without starting them.
   *
   * @param settings more lines for their settings file
   */
  Deployment(RedisSetup redis, int gateways, String settings) {
    this.redis = redis;
    this.postgres = TestPostgres.start();
    this.sites = Stream.generate(() -> newSite(settings)).limit(gateways).toList();
  }

  private Site newSite(String settings) {
    var toPostgres = Relay.to(postgres);
    var toRedis = Relay.to(redis.nodes().get(0).server());
    var gateway = GatewayProcess.of(toPostgres.url(), redis.url(toRedis));
    gateway.jvmFlags(ProductLog.FLAG);
    return new Site(gateway.config(Counters.CONFIG + settings), toPostgres, toRedis);
  }

  Deployment start() {
    heal();
    return this;
  }

  RedisSetup redis() {
    return redis;
  }

  TestPostgres postgres() {
    return postgres;
  }

  Sql sql() {
    return postgres.sql();
  }

  List<Site> sites() {
    return sites;
  }

  List<Client> clients() {
    return sites.stream().map(Site::client).toList();
  }

  /** Ends the primary for good, and puts a standby in its place. No gateway is told. */
  void promote(TestPostgres standby) {
    postgres.close();
    standby.promote();
    postgres = standby;
  }

  void awaitEverywhere(String store, String state) {
    sites.forEach(site -> site.await(store, state));
  }

  /** Ends every fault, and waits until all gateways see both stores. A dead Redis returns empty. */
  void heal() {
    postgres.thaw();
    if (postgres.process().isEmpty()) {
      postgres.restart();
    }
    redis.heal();
    sites.forEach(Deployment::revive);
    sites.forEach(site -> site.gateway().awaitReady());
    awaitEverywhere("postgres", "up");
    awaitEverywhere("redis", "up");
  }

  private static void revive(Site site) {
    site.toPostgres().release();
    site.toRedis().release();
    site.gateway().thaw();
    if (site.gateway().process().isEmpty()) {
      site.gateway().launch();
    }
  }

  @Override
  public void close() {
    for (Site site : sites) {
      site.gateway().close();
      site.toPostgres().close();
      site.toRedis().close();
    }
    redis.close();
    postgres.close();
  }
}

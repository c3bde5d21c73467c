package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.GatewayStatus;
import io.tallygate.testing.TestPostgres;

/**
 * A gateway that uses another database and the same Redis. If it drained any of the first
 * deployment's writes, the check would report them as lost.
 */
final class SecondDeployment {
  private final Deployment deployment;
  private final boolean isCopy;
  private TestPostgres postgres;
  private GatewayProcess gateway;

  /**
   * With {@code isCopy}, its database is a promoted standby of the first one. Otherwise it is a new
   * database.
   */
  SecondDeployment(Deployment deployment, boolean isCopy) {
    this.deployment = deployment;
    this.isCopy = isCopy;
  }

  void begin() {
    postgres = isCopy ? promotedCopy() : TestPostgres.start();
    String redisUrl = deployment.redis().url(deployment.nodes().get(0).toRedis());
    gateway = GatewayProcess.of(postgres.url(), redisUrl).config(WorkloadCounters.CONFIG).start();
  }

  private TestPostgres promotedCopy() {
    TestPostgres copy = deployment.postgres().startStandby();
    deployment.postgres().stopWaitingForStandby();
    copy.promote();
    deployment.heal();
    return copy;
  }

  /**
   * Fails unless the gateway has refused to use Redis, reports why, and has kept its writes in its
   * own database.
   */
  void end() {
    GatewayStatus.awaitRedisDown(gateway.client(), "belongs to another");
    assertThat(gateway.client().react("second-deployment", "like", "ada").count("like")).isOne();
    gateway.close();
    postgres.close();
    assertThat(deployment.sql().count("post", "second-deployment", "like")).isZero();
  }
}

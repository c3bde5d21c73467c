package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Statuses;
import io.tallygate.testing.TestPostgres;

/** A gateway on another database and the same Redis. Any write that it took would be found lost. */
final class SecondDeployment {
  private final Deployment deployment;
  private final boolean isCopy;
  private TestPostgres postgres;
  private GatewayProcess gateway;

  /** A copy is a promoted standby, and otherwise the database is a new one. */
  SecondDeployment(Deployment deployment, boolean isCopy) {
    this.deployment = deployment;
    this.isCopy = isCopy;
  }

  void begin() {
    postgres = isCopy ? promotedCopy() : TestPostgres.start();
    String redisUrl = deployment.redis().url(deployment.sites().get(0).toRedis());
    gateway = GatewayProcess.of(postgres.url(), redisUrl).config(Counters.CONFIG).start();
  }

  private TestPostgres promotedCopy() {
    TestPostgres copy = deployment.postgres().startStandby();
    deployment.postgres().stopWaitingForStandby();
    copy.promote();
    deployment.heal();
    return copy;
  }

  /** Fails unless it has kept to itself, and says why. */
  void end() {
    Statuses.awaitRedisDown(gateway.client(), "belongs to another");
    assertThat(gateway.client().react("second-deployment", "like", "ada").count("like")).isOne();
    gateway.close();
    postgres.close();
    assertThat(deployment.sql().count("post", "second-deployment", "like")).isZero();
  }
}

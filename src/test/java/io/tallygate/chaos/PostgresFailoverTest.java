package io.tallygate.chaos;

import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.TestPostgres;
import org.junit.jupiter.api.Test;

/** One gateway names both PostgreSQL servers, and the other has an address that moves. */
class PostgresFailoverTest extends Scenarios {
  private TestPostgres standby;

  @Override
  Deployment deploy() {
    var planned = new Deployment(new SingleRedis(new Access.Open()), 2, "");
    standby = planned.postgres().startStandby();
    var bothHosts =
        planned.postgres().url().replace("@", "@" + Loopback.HOST + ":" + standby.port() + ",");
    planned.sites().get(0).gateway().setting("TALLYGATE_POSTGRES_URL", bothHosts);
    return planned.start();
  }

  @Test
  void gatewaysFindThePromotedStandby() {
    trial.startTraffic();
    second.toPostgres().redirect(standby);

    deployment.promote(standby);

    deployment.awaitEverywhere("postgres", "up");
    trial.verify();
    deployment.clients().forEach(gateway -> trial.confirm(gateway.durable(), workload.like()));
    trial.verify();
  }
}

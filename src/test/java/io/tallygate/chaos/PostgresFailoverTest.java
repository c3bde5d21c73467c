package io.tallygate.chaos;

import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.TestPostgres;
import org.junit.jupiter.api.Test;

/**
 * PostgreSQL fails over. One gateway's URL lists both servers, and the other's has one address,
 * which moves to the new primary.
 */
@RunsInBackground
class PostgresFailoverTest extends FaultTestBase {
  private TestPostgres standby;

  @Override
  Deployment deploy() {
    var planned = new Deployment(new SingleRedis(new RedisAccess.Open()), 2, "");
    standby = planned.postgres().startStandby();
    var bothHosts =
        planned.postgres().url().replace("@", "@" + Loopback.HOST + ":" + standby.port() + ",");
    planned.nodes().get(0).gateway().setting("TALLYGATE_POSTGRES_URL", bothHosts);
    return planned.start();
  }

  @Test
  void gatewaysFindThePromotedStandby() {
    experiment.startTraffic();
    second.toPostgres().redirect(standby);

    deployment.promote(standby);

    deployment.awaitEverywhere("postgres", "up");
    experiment.verify();
    deployment.clients().forEach(gateway -> experiment.confirm(gateway.durable(), workload.like()));
    experiment.verify();
  }
}

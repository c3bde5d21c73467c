package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.RedisAccess.Node;
import io.tallygate.testing.Certificate;
import io.tallygate.testing.RunsInBackground;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every topology works over TLS, for a user with few rights. */
@Tag("slow")
@RunsInBackground
class SecuredRedisTest {
  private static final Certificate CERTIFICATE = Certificate.create();

  @ParameterizedTest
  @EnumSource
  void gatewayConnectsAndReconnectsWithTlsAndCredentials(Topology topology) {
    RedisSetup redis = topology.start(new RedisAccess.Secured(CERTIFICATE));
    var settings = "redis: { caFile: '" + CERTIFICATE.file() + "' }";
    try (var deployment = new Deployment(redis, 1, settings);
        var experiment = new Experiment(deployment.start(), FaultTestBase.SEED)) {
      experiment.startTraffic();

      for (Node master : redis.masters()) {
        assertThat(Long.parseLong(master.command("CLIENT", "KILL", "USER", "gateway")))
            .isPositive();
      }

      experiment.verify();
    }
  }
}

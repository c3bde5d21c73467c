package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What an operator is told during a fault. */
class FaultReportTest extends FaultTestBase {
  @Test
  void backlogIsNotZeroWhileAnotherGatewayHoldsTheOnlyCopy() {
    writeWithoutPostgres();
    redis().restartEmpty();

    second.toPostgres().release();
    second.await("postgres", "up");

    assertStays(
        "there is a backlog",
        Duration.ofSeconds(2),
        () -> second.client().status().body().getLong("backlog") > 0);
    experiment.verify();
  }

  @Test
  void deathOfRedisIsLoggedOnceAtItsStartAndOnceAtItsEnd() {
    assertLoggedOnce("redis", redis()::kill);
  }

  @Test
  void freezeOfRedisIsLoggedOnceAtItsStartAndOnceAtItsEnd() {
    assertLoggedOnce("redis", redis()::freeze);
  }

  @Test
  void crashOfPostgresIsLoggedOnceAtItsStartAndOnceAtItsEnd() {
    assertLoggedOnce("postgres", deployment.postgres()::crash);
  }

  private void assertLoggedOnce(String store, Runnable fault) {
    experiment.startTraffic();
    int before = first.gateway().log().length();

    fault.run();
    first.await(store, "down");
    experiment.awaitProgress();
    experiment.verify();

    assertThat(first.gateway().log().substring(before).lines())
        .satisfiesExactly(
            start -> assertThat(start).containsIgnoringCase(store).contains("is down"),
            end -> assertThat(end).containsIgnoringCase(store).contains("is up again"));
  }
}

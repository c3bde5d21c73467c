package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.chaos.Write.Tap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The checker notices each kind of fault in real stores and real answers. */
class ConsistencyCheckerTest extends FaultTestBase {
  @Test
  void trafficWithNoFaultIsAllConfirmedAndKept() {
    experiment.startTraffic();

    experiment.verify();

    assertThat(workload.history().count(ClientOutcome.UNKNOWN)).isZero();
    assertThat(workload.history().count(ClientOutcome.REFUSED)).isZero();
  }

  @Test
  void confirmedWritesThatPostgresLacksAreLost() {
    workload.history().record(workload.like(), ClientOutcome.CONFIRMED);
    workload.history().record(workload.view(), ClientOutcome.CONFIRMED);

    assertThatThrownBy(experiment::verify).hasMessageContaining("2 lost, 0 doubled, 0 stale");
  }

  @Test
  void incrementThatIsStoredTwiceIsDoubled() {
    experiment.confirm(first.client(), workload.view());
    workload.view().sendAlone(first.client());

    assertThatThrownBy(experiment::verify).hasMessageContaining("0 lost, 1 doubled, 0 stale");
  }

  @Test
  void stockOrCommentsFromNowhereAreDoubled() {
    var random = new Random(SEED);
    workload.reservations().buy(first::client, random);
    workload.comments().postThread(first::client, random);

    first.client().withType("item").add(workload.prefix() + "item-0", "stock", 1, "stray");
    deployment
        .sql()
        .run(
            "UPDATE tallygate.comments SET replies = 7 WHERE target = ? AND parent = 0",
            workload.largeTarget());

    assertThatThrownBy(experiment::verify).hasMessageContaining("0 lost, 2 doubled, 0 stale");
  }

  @Test
  void gatewayThatShowsAWrongCountIsStale() {
    var checker = new ConsistencyChecker(workload.history(), experiment.stored());

    workload.view().sendAlone(first.client());

    assertThat(checker.check(List.of(second.client())).stale()).isPositive();
  }

  @Test
  void gatewayThatShowsAWrongUserReactionIsStale() {
    Tap like = workload.like();
    experiment.confirm(first.client().durable(), like);
    var checker = new ConsistencyChecker(workload.history(), experiment.stored());

    first.client().unreact(like.target(), "like", like.user());
    first.client().react(like.target(), "like", "somebody-else");

    assertThat(checker.check(List.of(second.client())).stale()).isOne();
  }
}

package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.chaos.Write.Vote;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The checker notices each kind of fault in real stores and real answers. */
class CheckerTest extends Scenarios {
  @Test
  void trafficWithNoFaultIsAllConfirmedAndKept() {
    trial.startTraffic();

    trial.verify();

    assertThat(workload.history().count(Fate.UNKNOWN)).isZero();
    assertThat(workload.history().count(Fate.REFUSED)).isZero();
  }

  @Test
  void confirmedWritesThatPostgresLacksAreLost() {
    workload.history().record(workload.like(), Fate.CONFIRMED);
    workload.history().record(workload.view(), Fate.CONFIRMED);

    assertThatThrownBy(trial::verify).hasMessageContaining("2 lost, 0 doubled, 0 stale");
  }

  @Test
  void additionThatIsStoredTwiceIsDoubled() {
    trial.confirm(first.client(), workload.view());
    workload.view().sendAlone(first.client());

    assertThatThrownBy(trial::verify).hasMessageContaining("0 lost, 1 doubled, 0 stale");
  }

  @Test
  void stockOrCommentsFromNowhereAreDoubled() {
    var random = new Random(SEED);
    workload.sales().buy(first::client, random);
    workload.discussion().talk(first::client, random);

    first.client().withType("item").add(workload.prefix() + "item-0", "stock", 1, "stray");
    deployment
        .sql()
        .run(
            "UPDATE tallygate.comments SET replies = 7 WHERE target = ? AND parent = 0",
            workload.largeTarget());

    assertThatThrownBy(trial::verify).hasMessageContaining("0 lost, 2 doubled, 0 stale");
  }

  @Test
  void gatewayThatShowsAnotherCountIsStale() {
    var checker = new Checker(workload.history(), trial.stored());

    workload.view().sendAlone(first.client());

    assertThat(checker.check(List.of(second.client())).stale()).isPositive();
  }

  @Test
  void gatewayThatShowsAnotherMineIsStale() {
    Vote like = workload.like();
    trial.confirm(first.client().durable(), like);
    var checker = new Checker(workload.history(), trial.stored());

    first.client().unreact(like.target(), "like", like.user());
    first.client().react(like.target(), "like", "somebody-else");

    assertThat(checker.check(List.of(second.client())).stale()).isOne();
  }
}

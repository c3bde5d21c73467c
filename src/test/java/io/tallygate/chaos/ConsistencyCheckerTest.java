package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.chaos.Write.Tap;
import io.tallygate.testing.Client;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.awaitility.Awaitility;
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
  void deletedClipThatReturnsHasLeaked() {
    ModerationWorkload moderation = workload.moderation();
    Client clips = first.client().withType("clip").durable();
    Clip clip = moderation.addClip();
    clip.changeState("deleted", () -> ClientOutcome.CONFIRMED);

    moderation.like(clips, clip, false);
    Waiting.until(
        "no answer may be stale",
        Duration.ofSeconds(5),
        () -> clip.states().haveLongBeen(Set.of("deleted")));
    moderation.readAsStranger(clips, clip, "");
    deployment
        .sql()
        .run(
            "INSERT INTO tallygate.target_rows (type, target, state) SELECT type, target, 'deleted' FROM tallygate.count_rows WHERE target = ?",
            clip.id());

    assertThat(checkModeration().cases())
        .anyMatch(found -> found.startsWith("leaked: GET"))
        .anyMatch(found -> found.startsWith("leaked: " + clip.id() + " is deleted, and has"));
  }

  @Test
  void lostLikeWrongRollupAndLiftedBanAreNoticed() {
    ModerationWorkload moderation = workload.moderation();
    Clip clip = moderation.addClip();
    moderation.like(first.client().withType("clip").durable(), clip, false);
    moderation.bans().timeOneBan(List.of(first.client()));
    assertThat(checkModeration().lost()).isZero();

    deployment.sql().run("DELETE FROM tallygate.reaction_rows WHERE target = ?", clip.id());
    deployment.sql().run("DELETE FROM tallygate.bans");
    deployment.sql().run("UPDATE tallygate.ban_list SET version = gen_random_uuid()");

    Awaitility.await()
        .untilAsserted(
            () ->
                assertThat(checkModeration().cases())
                    .anyMatch(found -> found.startsWith("lost: on " + clip.id()))
                    .anyMatch(found -> found.startsWith("doubled: given of"))
                    .anyMatch(found -> found.endsWith("is banned, and is not refused")));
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

  private Violations checkModeration() {
    experiment.awaitDrained();
    ModerationChecker.awaitBackgroundWork(deployment.sql());
    var violations = new Violations();
    workload.moderation().check(deployment, violations);
    return violations;
  }
}

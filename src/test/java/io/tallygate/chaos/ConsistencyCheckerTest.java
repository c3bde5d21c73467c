package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.FormatMethod;
import io.tallygate.chaos.CartWorkload.Cart;
import io.tallygate.chaos.Write.Tap;
import io.tallygate.testing.Client;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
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
  void cartsWithNoFaultMeetTheStockAndTheCapAndStayWhole() {
    CartWorkload carts = workload.carts();
    experiment.startTraffic(new BackgroundTraffic.Load(1000, 30, 0, 0, 4));

    Waiting.until(
        "carts are refused for both reasons",
        Duration.ofSeconds(60),
        () -> carts.totals().soldOut() > 0 && carts.totals().overCap() > 0);

    experiment.verify();
  }

  @Test
  void cartThatLacksALineOrIsInTwoStatesIsNoticed() {
    Cart torn = hold("ada", Map.of(item("a"), 1, item("b"), 2));
    Cart split = hold("bob", Map.of(item("c"), 1, item("d"), 1));
    assertThat(checkCarts()).isEmpty();

    deployment.sql().run("DELETE FROM tallygate.reservations WHERE target = ?", item("b"));
    deployment
        .sql()
        .run("UPDATE tallygate.reservations SET state = 'confirmed' WHERE target = ?", item("d"));

    assertThat(checkCarts())
        .anyMatch(startsWith("lost: held line of 2 %s in cart %s", item("b"), torn.id()))
        .anyMatch(startsWith("doubled: held of %s", item("b")))
        .anyMatch(startsWith("doubled: confirmed line of 1 %s in cart %s", item("d"), split.id()))
        .anyMatch(startsWith("doubled: available + held + sold of %s", item("d")));
  }

  @Test
  void cartInAnotherStateThanItsBuyerWasToldIsLost() {
    Cart cart = hold("ada", Map.of(item("a"), 1, item("b"), 1));

    first.client().call("POST", cart.path() + "/cancel");

    assertThat(checkCarts())
        .singleElement()
        .matches(startsWith("lost: cart %s, cancelled", cart.id()));
  }

  @Test
  void buyerOverTheCapAndOversoldItemAreDoubled() {
    hold("ada", Map.of(item("a"), CartWorkload.MAX_PER_USER));
    var lifted = JsonObject.of("total", 100, "maxPerUser", 100);
    first.client().call("PUT", "/v1/targets/item/" + item("a") + "/counters/stock", lifted);

    hold("ada", Map.of(item("a"), ReservationWorkload.STOCK));

    assertThat(checkCarts())
        .anyMatch(startsWith("doubled: ada on %s holds 15, and allows 3", item("a")))
        .anyMatch(startsWith("doubled: held + sold of %s holds 15, and allows 12", item("a")));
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

  private String item(String name) {
    return workload.carts().item(name);
  }

  private Cart hold(String buyer, Map<String, Integer> amounts) {
    Cart cart = workload.carts().cart(buyer, amounts, Duration.ofHours(1));
    assertThat(workload.carts().hold(first::client, cart, new Random(SEED))).isTrue();
    return cart;
  }

  private List<String> checkCarts() {
    var violations = new Violations();
    workload.carts().check(deployment.sql(), List.of(), violations);
    return violations.cases();
  }

  @FormatMethod
  private static Predicate<String> startsWith(String pattern, Object... values) {
    return found -> found.startsWith(String.format(pattern, values));
  }

  private Violations checkModeration() {
    experiment.awaitDrained();
    ModerationChecker.awaitBackgroundWork(deployment.sql());
    var violations = new Violations();
    workload.moderation().check(deployment, violations);
    return violations;
  }
}

package io.tallygate.platform.async;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import org.junit.jupiter.api.Test;

/** These futures belong to no context, so their handlers run at once, on the test's thread. */
class FuturesTest {
  @Test
  void resultsKeepTheirOrderWhicheverCompletesFirst() {
    Promise<String> slow = Promise.promise();

    Future<List<String>> all = Futures.allOf(List.of(slow.future(), succeededFuture("fast")));

    assertThat(all.isComplete()).isFalse();
    slow.complete("slow");
    assertThat(all.result()).containsExactly("slow", "fast");
  }

  @Test
  void oneFailureFailsTheList() {
    var fault = new IllegalStateException();

    Future<List<Integer>> all =
        Futures.forEach(
            List.of(1, 2), item -> item == 2 ? failedFuture(fault) : succeededFuture(item));

    assertThat(all.cause()).isSameAs(fault);
  }

  @Test
  void pairsAreMatchedByPosition() {
    Future<List<String>> all =
        Futures.forEachPair(
            List.of("a", "b"), List.of(1, 2), (letter, number) -> succeededFuture(letter + number));

    assertThat(all.result()).containsExactly("a1", "b2");
  }

  @Test
  void eachGroupRunsOnceAndItsResultsReturnToTheirItems() {
    assertThat(withGroupSizes("a1", "b1", "a2")).containsExactly("a1/2", "b1/1", "a2/2");
    assertThat(withGroupSizes("a1", "a2")).containsExactly("a1/2", "a2/2");
    assertThat(withGroupSizes()).isEmpty();
  }

  private static List<String> withGroupSizes(String... items) {
    Future<List<String>> all =
        Futures.forEachGroup(
            List.of(items),
            item -> item.charAt(0),
            (key, group) ->
                succeededFuture(group.stream().map(item -> item + "/" + group.size()).toList()));
    return all.result();
  }
}

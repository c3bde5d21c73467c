package io.tallygate.platform.async;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.CompositeFuture;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Combines futures into lists of results that keep their order. */
public final class Futures {
  private Futures() {}

  /** Like {@link Future#all}, but typed, and cheap when all the futures have already succeeded. */
  public static <T> Future<List<T>> allOf(List<Future<T>> futures) {
    var results = new ArrayList<T>(futures.size());
    for (Future<T> future : futures) {
      if (!future.succeeded()) {
        return Future.all(futures).map(CompositeFuture::list);
      }
      results.add(future.result());
    }
    return succeededFuture(results);
  }

  /** Starts the work for every item at once. */
  public static <T, R> Future<List<R>> forEach(List<T> items, Function<T, Future<R>> work) {
    return allOf(items.stream().map(work).toList());
  }

  /** Starts the work for every pair of items at the same position. */
  public static <A, B, R> Future<List<R>> forEachPair(
      List<A> firsts, List<B> seconds, BiFunction<A, B, Future<R>> work) {
    var futures = new ArrayList<Future<R>>(firsts.size());
    for (int i = 0; i < firsts.size(); i++) {
      futures.add(work.apply(firsts.get(i), seconds.get(i)));
    }
    return allOf(futures);
  }

  /**
   * Starts the work once for each group of items with the same key. It gives a result for each
   * item.
   */
  public static <T, K, R> Future<List<R>> forEachGroup(
      List<T> items, Function<T, K> keyOf, BiFunction<K, List<T>, Future<List<R>>> work) {
    if (items.isEmpty()) {
      return succeededFuture(List.of());
    }
    K firstKey = keyOf.apply(items.get(0));
    for (int i = 1; i < items.size(); i++) {
      if (!keyOf.apply(items.get(i)).equals(firstKey)) {
        var groups = new Groups<>(items, keyOf);
        return allOf(groups.map(work))
            .map(lists -> lists.stream().map(List::iterator).toList())
            .map(results -> groups.distribute(results, (item, ofGroup) -> ofGroup.next()));
      }
    }
    return work.apply(firstKey, items);
  }
}

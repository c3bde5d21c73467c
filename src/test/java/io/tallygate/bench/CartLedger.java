package io.tallygate.bench;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.tallygate.testing.Sql;
import java.util.List;
import java.util.Map;

/** What buyers were told that they hold or have bought. Thread-safe. */
final class CartLedger {
  private static final String LEVELS =
      """
      SELECT target, value, held,
        (SELECT coalesce(sum(amount), 0) FROM tallygate.reservations WHERE target = counts.target AND state = 'held'),
        (SELECT coalesce(sum(amount), 0) FROM tallygate.reservations WHERE target = counts.target AND state = 'confirmed')
      FROM tallygate.count_rows AS counts
      """;
  private static final String LARGEST_SHARE =
      """
      SELECT max(taken) FROM (
        SELECT sum(amount) AS taken FROM tallygate.reservations
        WHERE state IN ('held', 'confirmed') GROUP BY target, buyer
      ) AS shares
      """;

  private final int stock;
  private final int maxPerUser;
  private final Multiset<String> held = ConcurrentHashMultiset.create();
  private final Multiset<String> sold = ConcurrentHashMultiset.create();
  private final Multiset<String> shares = ConcurrentHashMultiset.create();

  CartLedger(int stock, int maxPerUser) {
    this.stock = stock;
    this.maxPerUser = maxPerUser;
  }

  /** Records a cart that was confirmed, or else left held, with the amount of each item. */
  void add(String user, Map<String, Integer> amounts, boolean confirmed) {
    amounts.forEach(
        (item, amount) -> {
          (confirmed ? sold : held).add(item, amount);
          shares.add(user + " on " + item, amount);
        });
  }

  void checkReplies() {
    for (var items : List.of(held, sold)) {
      items
          .elementSet()
          .forEach(item -> checkAtMost(stock, item, held.count(item) + sold.count(item)));
    }
    shares.forEachEntry((share, amount) -> checkAtMost(maxPerUser, share, amount));
  }

  /** PostgreSQL must have exactly what the replies add up to. */
  void checkStored(Sql sql) {
    for (List<String> row : sql.rows(LEVELS)) {
      String item = row.get(0);
      var stored = row.stream().skip(1).map(Integer::valueOf).toList();
      var told =
          List.of(stock - sold.count(item), held.count(item), held.count(item), sold.count(item));
      if (!stored.equals(told)) {
        throw new BenchException(
            "The total, held, holds and sales of %s are %s, and should be %s"
                .formatted(item, stored, told));
      }
    }
    checkAtMost(maxPerUser, "one stored buyer", sql.number(LARGEST_SHARE));
  }

  private static void checkAtMost(int limit, String subject, long taken) {
    if (taken > limit) {
      throw new BenchException("%s: %s taken, and %s allowed".formatted(subject, taken, limit));
    }
  }
}

package io.tallygate.chaos;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Reserves stock, then confirms, cancels or abandons the reservations, and checks PostgreSQL
 * against the replies. For each item, available + held + sold must always equal the initial stock.
 * Thread-safe.
 */
final class ReservationWorkload {
  static final int STOCK = 12;

  private static final int ATTEMPTS_PER_ITEM = 16;
  private static final String STOCK_LEVELS =
      """
      SELECT target, value - held, held,
        (SELECT coalesce(sum(amount), 0) FROM tallygate.reservations WHERE target = counts.target AND state = 'held'),
        (SELECT coalesce(sum(amount), 0) FROM tallygate.reservations WHERE target = counts.target AND state = 'confirmed')
      FROM tallygate.count_rows AS counts WHERE starts_with(target, ?)
      """;

  private final String prefix;
  private final AtomicInteger attempts = new AtomicInteger();
  private final Set<String> stocked = Sets.newConcurrentHashSet();

  /** The states that each reservation may be in. */
  private final Map<String, Set<String>> allowedStates = new ConcurrentHashMap<>();

  ReservationWorkload(String prefix) {
    this.prefix = prefix + "item-";
  }

  /** Acts as one buyer, and returns the replies. */
  List<Reply> buy(Supplier<Client> anyGateway, Random random) {
    int attempt = attempts.getAndIncrement();
    String item = prefix + attempt / ATTEMPTS_PER_ITEM;
    String counter = "/v1/targets/item/" + item + "/counters/stock";
    if (!stocked.contains(item)) {
      Reply set =
          anyGateway.get().call("PUT", counter, JsonObject.of("total", STOCK, "ifRevision", 0));
      if (set.status() == 200 || set.status() == 409) {
        stocked.add(item);
      }
      return List.of(set);
    }
    String id = "r" + attempt;
    String path = counter + "/reservations/" + id;
    var hold =
        JsonObject.of(
            "amount", 1 + random.nextInt(3), "ttlSeconds", random.nextBoolean() ? 1 : 3600);
    Reply held = anyGateway.get().call("PUT", path, hold);
    allowedStates.put(
        id, states(ClientOutcome.of(held), Set.of("held", "expired"), Set.of("absent")));
    if (held.status() != 200 || random.nextInt(4) == 0) {
      return List.of(held);
    }
    boolean confirm = random.nextInt(3) > 0;
    Reply ended = anyGateway.get().call("POST", path + (confirm ? "/confirm" : "/cancel"));
    allowedStates.put(
        id,
        states(
            ClientOutcome.of(ended),
            Set.of(confirm ? "confirmed" : "cancelled"),
            Set.of("held", "expired")));
    return List.of(held, ended);
  }

  static Set<String> states(ClientOutcome outcome, Set<String> ifDone, Set<String> ifNot) {
    return switch (outcome) {
      case CONFIRMED -> ifDone;
      case REFUSED -> ifNot;
      case UNKNOWN -> Sets.union(ifDone, ifNot);
    };
  }

  int size() {
    return allowedStates.size();
  }

  void check(Sql sql, List<Client> gateways, Violations violations) {
    var stored = new HashMap<String, String>();
    sql.rows("SELECT id, state FROM tallygate.reservations WHERE starts_with(target, ?)", prefix)
        .forEach(row -> stored.put(row.get(0), row.get(1)));
    allowedStates.forEach(
        (id, states) -> {
          String state = stored.getOrDefault(id, "absent");
          violations.compare(
              "reservation %s, %s and not %s,".formatted(id, state, states),
              states.contains(state) ? 1 : 0,
              1,
              1);
        });
    checkStock(prefix, sql, gateways, violations);
  }

  /** Checks the items whose ids start with the prefix, each of which began with {@link #STOCK}. */
  static void checkStock(String prefix, Sql sql, List<Client> gateways, Violations violations) {
    for (var page : Lists.partition(sql.rows(STOCK_LEVELS, prefix), 100)) {
      page.forEach(row -> checkLevels(row, violations));
      gateways.forEach(gateway -> checkShown(gateway, page, violations));
    }
  }

  private static void checkLevels(List<String> row, Violations violations) {
    List<Long> levels = row.stream().skip(1).map(Long::valueOf).toList();
    violations.compare(
        "available + held + sold of " + row.get(0),
        levels.get(0) + levels.get(1) + levels.get(3),
        STOCK,
        STOCK);
    violations.compare("held of " + row.get(0), levels.get(1), levels.get(2), levels.get(2));
    violations.compare("held + sold of " + row.get(0), levels.get(2) + levels.get(3), 0, STOCK);
  }

  private static void checkShown(Client gateway, List<List<String>> rows, Violations violations) {
    Reply feed = gateway.withType("item").feed(Lists.transform(rows, row -> row.get(0)), null);
    for (int i = 0; i < rows.size(); i++) {
      var right =
          JsonObject.of(
              "type",
              "item",
              "id",
              rows.get(i).get(0),
              "counts",
              JsonObject.of("stock", Long.valueOf(rows.get(i).get(1))));
      if (feed.status() != 200 || !feed.items().get(i).equals(right)) {
        violations.addStale("a feed lacks " + right);
      }
    }
  }
}

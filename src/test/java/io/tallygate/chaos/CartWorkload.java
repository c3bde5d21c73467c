package io.tallygate.chaos;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Holds carts, then confirms, cancels or abandons them, and checks PostgreSQL against the replies.
 * A few buyers compete for the items of one shelf, so that they meet both the stock and the cap,
 * and then move to the next shelf. Thread-safe.
 */
final class CartWorkload {
  static final int MAX_PER_USER = 3;

  private static final int ITEMS_PER_SHELF = 4;
  private static final int CARTS_PER_SHELF = 60;
  private static final int BUYERS = 8;
  private static final int MAX_LINES = 3;
  private static final int MAX_ATTEMPTS = 8;
  private static final Duration RETRY_DELAY = Duration.ofMillis(300);
  private static final Duration SHORT_TTL = Duration.ofSeconds(1);
  private static final Duration LONGER_THAN_ANY_RUN = Duration.ofDays(1);
  private static final Set<Integer> EXPECTED_STATUSES = Set.of(0, 200, 409, 503);
  private static final String ABSENT = "absent";
  private static final String EXPIRED = "expired";

  /**
   * The carts, which have no item here, and their lines. Each item expires its holds in its own
   * time, so a hold that is due counts as expired.
   */
  private static final String CARTS_AND_LINES =
      """
      SELECT id, CASE WHEN state = 'held' AND expires_at <= now() THEN 'expired' ELSE state END, target, amount
      FROM (
        SELECT id, state, expires_at, '' AS target, 0 AS amount FROM tallygate.carts
        UNION ALL
        SELECT substr(id, 2), state, expires_at, target, amount FROM tallygate.reservations
        WHERE starts_with(id, chr(9))
      ) AS stored
      WHERE starts_with(id, ?)
      """;

  private final String prefix;
  private final IntConsumer onUnexpectedStatus;
  private final AtomicInteger numbers = new AtomicInteger();
  private final AtomicInteger retries = new AtomicInteger();
  private final Set<String> stocked = Sets.newConcurrentHashSet();
  private final Multiset<String> refusals = ConcurrentHashMultiset.create();

  /** The states that each cart may be in. */
  private final Map<Cart, Set<String>> allowedStates = new ConcurrentHashMap<>();

  /** {@code amounts} has the amount of each item. */
  record Cart(String id, String buyer, Map<String, Integer> amounts, Duration ttl) {
    String path() {
      return "/v1/reservations/" + id;
    }

    Set<String> statesWhileOpen() {
      return ttl.equals(SHORT_TTL) ? Set.of("held", EXPIRED) : Set.of("held");
    }
  }

  /** How many carts and retries were sent, and how many carts met the stock or the cap. */
  record Totals(int carts, int retries, int soldOut, int overCap) {}

  /** {@code item} is empty in the row of the cart itself. */
  private record Row(String cart, String state, String item, int amount) {
    static Row of(List<String> row) {
      return new Row(row.get(0), row.get(1), row.get(2), Integer.parseInt(row.get(3)));
    }
  }

  CartWorkload(String prefix, IntConsumer onUnexpectedStatus) {
    this.prefix = prefix + "cart-";
    this.onUnexpectedStatus = onUnexpectedStatus;
  }

  /** Acts as one buyer. */
  void buy(Supplier<Client> anyGateway, Random random) {
    int shelf = numbers.get() / CARTS_PER_SHELF;
    var items = new ArrayList<String>();
    IntStream.range(0, ITEMS_PER_SHELF).forEach(i -> items.add(item(shelf + "-" + i)));
    Collections.shuffle(items, random);
    var amounts = new HashMap<String, Integer>();
    items
        .subList(0, 1 + random.nextInt(MAX_LINES))
        .forEach(item -> amounts.put(item, 1 + random.nextInt(2)));
    Duration ttl = random.nextBoolean() ? SHORT_TTL : LONGER_THAN_ANY_RUN;
    Cart cart = cart("buyer-" + random.nextInt(BUYERS), amounts, ttl);
    if (hold(anyGateway, cart, random) && random.nextInt(4) > 0) {
      if (ttl.equals(SHORT_TTL) && random.nextInt(10) == 0) {
        // This end races with the expiry.
        Uninterruptibles.sleepUninterruptibly(ttl.minusMillis(random.nextInt(40)));
      }
      end(anyGateway, cart, random.nextInt(3) > 0);
    }
  }

  String item(String name) {
    return prefix + "item-" + name;
  }

  Cart cart(String buyer, Map<String, Integer> amounts, Duration ttl) {
    return new Cart(prefix + numbers.getAndIncrement(), buyer, Map.copyOf(amounts), ttl);
  }

  /** Returns whether the hold was acknowledged. Each attempt orders the lines afresh. */
  boolean hold(Supplier<Client> anyGateway, Cart cart, Random random) {
    if (!cart.amounts().keySet().stream().allMatch(item -> stock(anyGateway.get(), item))) {
      return false;
    }
    List<Reply> replies =
        retry(() -> anyGateway.get().call("PUT", cart.path(), body(cart, random)));
    ClientOutcome outcome = outcomeOf(replies);
    allowedStates.put(
        cart, ReservationWorkload.states(outcome, cart.statesWhileOpen(), Set.of(ABSENT)));
    replies.stream().filter(reply -> reply.status() == 409).map(Reply::code).forEach(refusals::add);
    return outcome == ClientOutcome.CONFIRMED;
  }

  /** Nobody else ends the cart, so only its expiry can be the reason for a 409. */
  void end(Supplier<Client> anyGateway, Cart cart, boolean confirm) {
    String path = cart.path() + (confirm ? "/confirm" : "/cancel");
    List<Reply> replies = retry(() -> anyGateway.get().call("POST", path));
    boolean tooLate = replies.stream().anyMatch(reply -> reply.status() == 409);
    allowedStates.put(
        cart,
        ReservationWorkload.states(
            outcomeOf(replies),
            Set.of(confirm ? "confirmed" : "cancelled"),
            tooLate ? Set.of(EXPIRED) : cart.statesWhileOpen()));
  }

  private boolean stock(Client gateway, String item) {
    if (!stocked.contains(item)) {
      var settings =
          JsonObject.of(
              "total", ReservationWorkload.STOCK, "maxPerUser", MAX_PER_USER, "ifRevision", 0);
      String path = "/v1/targets/item/" + item + "/counters/stock";
      if (isDecided(checked(gateway.call("PUT", path, settings)))) {
        stocked.add(item);
      }
    }
    return stocked.contains(item);
  }

  private static JsonObject body(Cart cart, Random random) {
    var lines = new ArrayList<JsonObject>();
    cart.amounts()
        .forEach(
            (item, amount) ->
                lines.add(
                    JsonObject.of(
                        "type", "item", "id", item, "counter", "stock", "amount", amount)));
    Collections.shuffle(lines, random);
    return JsonObject.of(
        "user", cart.buyer(), "ttlSeconds", cart.ttl().toSeconds(), "lines", new JsonArray(lines));
  }

  /** Repeats a request that met a fault, and returns the replies to all attempts. */
  private List<Reply> retry(Supplier<Reply> request) {
    var replies = new ArrayList<Reply>();
    while (true) {
      Reply reply = checked(request.get());
      replies.add(reply);
      if (isDecided(reply) || replies.size() == MAX_ATTEMPTS) {
        return replies;
      }
      retries.incrementAndGet();
      Uninterruptibles.sleepUninterruptibly(RETRY_DELAY);
    }
  }

  private Reply checked(Reply reply) {
    if (!EXPECTED_STATUSES.contains(reply.status())) {
      onUnexpectedStatus.accept(reply.status());
    }
    return reply;
  }

  private static boolean isDecided(Reply reply) {
    return reply.status() == 200 || reply.status() == 409;
  }

  private static ClientOutcome outcomeOf(List<Reply> attempts) {
    return attempts.stream()
        .map(ClientOutcome::of)
        .reduce(ClientOutcome.REFUSED, ClientOutcome::or);
  }

  Totals totals() {
    return new Totals(
        allowedStates.size(),
        retries.get(),
        refusals.count("insufficient"),
        refusals.count("over_user_limit"));
  }

  void check(Sql sql, List<Client> gateways, Violations violations) {
    List<Row> rows = sql.rows(CARTS_AND_LINES, prefix).stream().map(Row::of).toList();
    var byCart = Multimaps.index(rows, Row::cart);
    Multiset<String> taken = HashMultiset.create();
    allowedStates.forEach(
        (cart, states) -> {
          checkWhole(cart, states, byCart.get(cart.id()), violations);
          byCart.get(cart.id()).stream()
              .filter(row -> row.state().equals("held") || row.state().equals("confirmed"))
              .forEach(row -> taken.add(cart.buyer() + " on " + row.item(), row.amount()));
        });
    taken.forEachEntry((share, amount) -> violations.compare(share, amount, 0, MAX_PER_USER));
    ReservationWorkload.checkStock(prefix, sql, gateways, violations);
  }

  /** A stored cart has exactly its own lines, all in its own state. An absent one has none. */
  private static void checkWhole(
      Cart cart, Set<String> allowed, List<Row> rows, Violations violations) {
    String state =
        rows.stream().filter(row -> row.item().isEmpty()).map(Row::state).findAny().orElse(ABSENT);
    violations.compare(
        "cart %s, %s and not %s,".formatted(cart.id(), state, allowed),
        allowed.contains(state) ? 1 : 0,
        1,
        1);
    var wanted = new HashSet<Row>();
    if (!state.equals(ABSENT)) {
      wanted.add(new Row(cart.id(), state, "", 0));
      cart.amounts().forEach((item, amount) -> wanted.add(new Row(cart.id(), state, item, amount)));
    }
    for (Row row : Sets.union(wanted, Set.copyOf(rows))) {
      int times = wanted.contains(row) ? 1 : 0;
      violations.compare(
          "%s line of %d %s in cart %s".formatted(row.state(), row.amount(), row.item(), cart.id()),
          Collections.frequency(rows, row),
          times,
          times);
    }
  }
}

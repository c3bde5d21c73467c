package io.tallygate.bench;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * A rush of carts on ten items. A sale gets somewhat more carts than it has stock for, and then the
 * next one starts with new items, so that cheap refusals do not make up most of a run.
 */
final class CartsCase {
  private static final String CONFIG = "types: { item: { stock: { kind: exact } } }";
  private static final int ITEMS = 10;
  private static final int MAX_LINES = 3;
  private static final int MAX_PER_USER = 3;
  private static final int CARTS_PER_UNIT_OF_STOCK = 7;
  private static final int UNITS_PER_REGULAR = 20;
  private static final String CONFIRMED = "confirmed";
  private static final String CANCELLED = "cancelled";
  private static final String LEFT_HELD = "left held";
  private static final String SOLD_OUT = "insufficient";
  private static final String OVER_CAP = "over_user_limit";
  private static final String FAILED = "failed";

  private final MeasuredGateway tallygate;
  private final Client client;
  private final int connections;
  private final int stock;
  private final CartLedger ledger;
  private final AtomicInteger carts = new AtomicInteger();
  private final Map<Integer, List<String>> itemsBySale = new ConcurrentHashMap<>();
  private final Multiset<String> outcomes = ConcurrentHashMultiset.create();

  private CartsCase(MeasuredGateway tallygate, CaseRunner runner) {
    this.tallygate = tallygate;
    this.client = tallygate.client();
    this.connections = runner.wrk().connections();
    this.stock = runner.scaled(1000);
    this.ledger = new CartLedger(stock, MAX_PER_USER);
  }

  static void measure(CaseRunner runner) {
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT, CONFIG, RedisNodes.single())) {
      var rush = new CartsCase(tallygate, runner);
      var carts = new Contender("Carts", length -> tallygate.time(() -> rush.send(length)));
      runner.warmUp(carts);
      rush.report(runner, runner.alternate(List.of(carts)).get(0));
      rush.check();
    }
  }

  /** A cart counts once, with its confirm or cancel. The times are those of the holds. */
  private ResponseStats send(Duration length) {
    int failedBefore = outcomes.count(FAILED);
    long end = System.nanoTime() + length.toNanos();
    List<List<Long>> micros =
        Concurrently.run(
            connections,
            connection -> {
              var own = new ArrayList<Long>();
              while (System.nanoTime() < end) {
                own.add(buy());
              }
              return own;
            });
    return ResponseStats.of(
        micros.stream().flatMap(List::stream).toList(), outcomes.count(FAILED) - failedBefore);
  }

  /** Returns how many microseconds the hold took. One cart in five is from a regular. */
  private long buy() {
    var random = ThreadLocalRandom.current();
    int number = carts.getAndIncrement();
    int regulars = Math.max(1, stock / UNITS_PER_REGULAR);
    String user = random.nextInt(5) == 0 ? "regular-" + random.nextInt(regulars) : "user-" + number;
    var amounts =
        draw(itemsBySale.computeIfAbsent(number / (stock * CARTS_PER_UNIT_OF_STOCK), this::open));
    String path = "/v1/reservations/" + Long.toHexString(random.nextLong());
    JsonObject body = body(user, amounts);
    long start = System.nanoTime();
    Reply held = client.call("PUT", path, body);
    long micros = (System.nanoTime() - start) / 1000;
    String outcome = held.status() == 200 ? end(path) : refusal(held);
    if (outcome.equals(CONFIRMED) || outcome.equals(LEFT_HELD)) {
      ledger.add(user, amounts, outcome.equals(CONFIRMED));
    }
    outcomes.add(outcome);
    return micros;
  }

  private List<String> open(int sale) {
    var items = IntStream.range(0, ITEMS).mapToObj(item -> sale + "-" + item).toList();
    var settings = JsonObject.of("total", stock, "maxPerUser", MAX_PER_USER);
    for (String item : items) {
      if (client.call("PUT", "/v1/targets/item/" + item + "/counters/stock", settings).status()
          != 200) {
        outcomes.add(FAILED);
      }
    }
    return items;
  }

  /** Returns the amount of each item of a cart, in a random order. */
  private static Map<String, Integer> draw(List<String> items) {
    var random = ThreadLocalRandom.current();
    var amounts = new LinkedHashMap<String, Integer>();
    int lines = 1 + random.nextInt(MAX_LINES);
    while (amounts.size() < lines) {
      amounts.put(items.get(random.nextInt(ITEMS)), 1 + random.nextInt(2));
    }
    return amounts;
  }

  private static JsonObject body(String user, Map<String, Integer> amounts) {
    var lines = new JsonArray();
    amounts.forEach(
        (item, amount) ->
            lines.add(
                JsonObject.of("type", "item", "id", item, "counter", "stock", "amount", amount)));
    return JsonObject.of("user", user, "ttlSeconds", 3600, "lines", lines);
  }

  /** Of eight held carts, five are confirmed, two are cancelled, and one is left. */
  private String end(String path) {
    int choice = ThreadLocalRandom.current().nextInt(8);
    if (choice == 0) {
      return LEFT_HELD;
    }
    boolean confirm = choice > 2;
    if (client.call("POST", path + (confirm ? "/confirm" : "/cancel")).status() != 200) {
      return FAILED;
    }
    return confirm ? CONFIRMED : CANCELLED;
  }

  private static String refusal(Reply reply) {
    boolean expected = reply.status() == 409 && List.of(SOLD_OUT, OVER_CAP).contains(reply.code());
    return expected ? reply.code() : FAILED;
  }

  private void report(CaseRunner runner, List<TimedRun> runs) {
    runner.note(
        "%s carts a second; a hold takes p50 %s ms, p99 %s ms",
        Report.spread(runs, TimedRun::rate),
        Report.spread(runs, run -> run.answers().p50Micros() / 1e3),
        Report.spread(runs, run -> run.answers().p99Micros() / 1e3));
    runner.note(
        "CPU microseconds/cart: gateway %s, Postgres %s",
        Report.spread(runs, run -> run.cpuMicrosPerRequest().get(0)),
        Report.spread(runs, run -> run.cpuMicrosPerRequest().get(2)));
    runner.note(
        "%,d sales, with the warm-up: %,d confirmed, %,d cancelled, %,d left held, %,d sold out, %,d over the cap",
        itemsBySale.size(),
        outcomes.count(CONFIRMED),
        outcomes.count(CANCELLED),
        outcomes.count(LEFT_HELD),
        outcomes.count(SOLD_OUT),
        outcomes.count(OVER_CAP));
  }

  private void check() {
    if (outcomes.contains(FAILED)) {
      throw new BenchException(
          outcomes.count(FAILED) + " requests failed while nothing was broken");
    }
    ledger.checkReplies();
    ledger.checkStored(tallygate.postgres().sql());
    if (!outcomes.contains(SOLD_OUT) || !outcomes.contains(OVER_CAP)) {
      throw new BenchException("The rush did not reach both the stock and the cap: lower --scale");
    }
  }
}

package io.tallygate.features.exact;

import static io.tallygate.testing.AllKindsFixture.FIRST;
import static io.tallygate.testing.AllKindsFixture.REDIS;
import static io.tallygate.testing.AllKindsFixture.SECOND;
import static io.tallygate.testing.AllKindsFixture.SQL;
import static io.tallygate.testing.AllKindsFixture.either;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Counter;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.OpenApiValidator;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Reply;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExactTest {
  private static final String SETUPS = "io.tallygate.testing.AllKindsFixture#withAndWithoutRedis";
  private static final Duration LIMIT = Duration.ofSeconds(10);

  /** One target's stock, through one gateway. Every reply is checked against the document. */
  private record Stock(Client client, String id) {
    static Stock of(Client client, String id, long total) {
      var stock = new Stock(client, id);
      assertThat(stock.call("PUT", "", JsonObject.of("total", total)).status()).isEqualTo(200);
      return stock;
    }

    Reply call(String method, String path, @Nullable JsonObject body) {
      return OpenApiValidator.check(
          client.call(method, client.target(id) + "/counters/stock" + path, body));
    }

    Reply reserve(String name, long amount, int ttlSeconds) {
      return call(
          "PUT",
          "/reservations/" + name,
          JsonObject.of("amount", amount, "ttlSeconds", ttlSeconds));
    }

    Reply end(String name, String how) {
      return call("POST", "/reservations/" + name + "/" + how, null);
    }

    String state(String name) {
      return call("GET", "/reservations/" + name, null).body().getString("state");
    }

    List<Long> levels() {
      var body = call("GET", "", null).body();
      return Stream.of("total", "held", "available").map(body::getLong).toList();
    }

    long revision() {
      return call("GET", "", null).body().getLong("revision");
    }

    long shown() {
      return client.read(id).count("stock");
    }
  }

  @ParameterizedTest
  @MethodSource(SETUPS)
  void aHoldEndsOnceAndOneWay(Client client) {
    var stock = Stock.of(client, "once", 5);
    stock.reserve("bought", 2, 600);
    stock.reserve("dropped", 3, 600);
    assertThat(stock.levels()).containsExactly(5L, 5L, 0L);
    assertThat(stock.reserve("late", 1, 600).code()).isEqualTo("insufficient");
    assertThat(stock.reserve("bought", 2, 600).status()).isEqualTo(200);
    assertThat(stock.reserve("bought", 1, 600).code()).isEqualTo("reservation_reused");
    assertThat(stock.call("PUT", "", JsonObject.of("total", 4)).code()).isEqualTo("below_held");

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(stock.end("bought", "confirm").status()).isEqualTo(200);
      assertThat(stock.end("dropped", "cancel").status()).isEqualTo(200);
    }

    assertThat(stock.end("bought", "cancel").code()).isEqualTo("reservation_ended");
    assertThat(stock.end("dropped", "confirm").code()).isEqualTo("reservation_ended");
    assertThat(stock.reserve("dropped", 3, 600).code()).isEqualTo("reservation_ended");
    assertThat(stock.end("late", "confirm").code()).isEqualTo("unknown_reservation");
    assertThat(stock.reserve("bought", 2, 600).body().getString("state")).isEqualTo("confirmed");
    assertThat(stock.levels()).containsExactly(3L, 0L, 3L);
    assertThat(stock.shown()).isEqualTo(3);
  }

  @ParameterizedTest
  @MethodSource(SETUPS)
  void aLongerTtlExtendsAHoldAndRetriesChangeNothing(Client client) {
    var stock = Stock.of(client, "longer", 1);
    Instant first = expiry(stock.reserve("order", 1, 60));
    long revision = stock.revision();

    Instant extended = expiry(stock.reserve("order", 1, 900));

    assertThat(extended).isAfterOrEqualTo(first.plusSeconds(840));
    assertThat(Stream.of(900, 60, 899).map(ttl -> expiry(stock.reserve("order", 1, ttl))))
        .containsOnly(extended);
    assertThat(stock.revision()).isEqualTo(revision + 1);
    assertThat(stock.levels()).containsExactly(1L, 1L, 0L);
    assertThat(expiry(stock.end("order", "confirm"))).isEqualTo(extended);
    assertThat(expiry(stock.reserve("order", 1, 5000))).isEqualTo(extended);
  }

  @Test
  void aHoldOfThePreviousReleaseTellsARetryFromAnExtension() {
    var stock = Stock.of(FIRST, "older", 1);
    SQL.run(
        """
        WITH counted AS (
          UPDATE tallygate.count_rows SET held = 1 WHERE target = 'older' RETURNING target, counter)
        INSERT INTO tallygate.reservations (target, counter, id, amount, state, expires_at)
        SELECT target, counter, 'order', 1, 'held', date_trunc('milliseconds', now() + interval '600 s')
        FROM counted
        """);
    Instant granted = expiry(stock.call("GET", "/reservations/order", null));

    assertThat(expiry(stock.reserve("order", 1, 600))).isEqualTo(granted);
    assertThat(expiry(stock.reserve("order", 1, 601))).isAfter(granted);
  }

  private static Instant expiry(Reply reservation) {
    return Instant.parse(reservation.body().getString("expiresAt"));
  }

  @Test
  void aCrowdGetsEachUnitOnce() {
    Stock.of(FIRST, "sale", 10);

    var statuses =
        Concurrently.run(60, n -> new Stock(either(n), "sale").reserve("r" + n, 1, 600).status());

    assertThat(statuses).containsOnly(200, 409).filteredOn(status -> status == 200).hasSize(10);
    assertThat(SQL.count("post", "sale", "stock")).isEqualTo(10);
    assertThat(SECOND.read("sale").count("stock")).isZero();
  }

  @Test
  void aSoldOutSaleDoesNotWaitForTheRow() throws SQLException {
    var stock = Stock.of(FIRST, "gone", 1);
    stock.reserve("first", 1, 600);

    var lock = StoreBackdoor.blockWrites(SQL);
    try (lock) {
      assertThat(stock.reserve("second", 1, 600).code()).isEqualTo("insufficient");
      assertThat(stock.reserve("first", 1, 600).status()).isEqualTo(200);
      assertThat(FIRST.add("gone", "stock", -1, "k").code()).isEqualTo("insufficient");
    }
  }

  @Test
  void aStaleCacheRefusesNoStockThatExists() {
    var stock = Stock.of(FIRST, "restocked", 0);
    assertThat(stock.shown()).isZero();
    StoreBackdoor.awaitInvalidations(SQL);
    StoreBackdoor.skewCounts(SQL, "restocked", 1);
    assertThat(stock.shown()).isZero();

    assertThat(stock.reserve("r", 1, 600).status()).isEqualTo(200);
  }

  @Test
  void aHoldThatRanOutIsAvailableAtOnceAndKeepsTheRevision() {
    var stock = Stock.of(FIRST, "lapsed", 1);
    stock.reserve("slow", 1, 600);
    long revision = stock.revision();
    assertThat(stock.shown()).isZero();

    StoreBackdoor.ageReservations(SQL, "lapsed", Duration.ofMinutes(10));

    assertThat(stock.reserve("next", 1, 600).status()).isEqualTo(200);
    assertThat(stock.state("slow")).isEqualTo("expired");
    assertThat(stock.end("slow", "confirm").code()).isEqualTo("reservation_ended");
    assertThat(stock.revision()).isEqualTo(revision + 1);
    assertThat(stock.levels()).containsExactly(1L, 1L, 0L);
  }

  @Test
  void targetsShowAnExpiryUnprompted() {
    var stock = Stock.of(FIRST, "abandoned", 3);
    stock.reserve("r", 2, 1);

    Waiting.until("the hold is back", LIMIT, () -> SECOND.read("abandoned").count("stock") == 3);

    assertThat(stock.state("r")).isEqualTo("expired");
  }

  @ParameterizedTest
  @MethodSource(SETUPS)
  void additionsCountOnceAndStayInRange(Client client) {
    assertThat(OpenApiValidator.check(client.add("purse", "stock", 1)).code())
        .isEqualTo("missing_key");
    assertThat(OpenApiValidator.check(client.add("purse", "stock", -5, "spend")).code())
        .isEqualTo("insufficient");
    assertThat(client.add("purse", "stock", 7, "earn").changed()).isTrue();
    assertThat(client.add("purse", "stock", -5, "spend").count("stock")).isEqualTo(2);
    assertThat(client.add("purse", "stock", -5, "spend").changed()).isFalse();
    assertThat(client.add("purse", "stock", -1, "spend").code()).isEqualTo("key_reused");
    assertThat(client.add("purse", "stock", Counter.MAX_COUNT, "all").code())
        .isEqualTo("out_of_range");
    assertThat(client.add("purse", "stock", 0, "nothing").changed()).isFalse();
    assertThat(client.read("purse").count("stock")).isEqualTo(2);
  }

  @Test
  void theReconcilerRepairsWhatIsHeld() {
    var stock = Stock.of(FIRST, "misheld", 9);
    stock.reserve("r", 2, 600);
    SQL.run("UPDATE tallygate.count_rows SET held = 7 WHERE target = 'misheld'");

    ReconcileJobs.run(FIRST);

    assertThat(stock.levels()).containsExactly(9L, 2L, 7L);
  }

  @Test
  void aWriteThatGotItsLockTooLateDoesNotHappen() throws SQLException {
    var stock = Stock.of(FIRST, "overdue", 1);
    var lock = StoreBackdoor.blockWrites(SQL);
    try (lock) {
      assertThat(stock.call("PUT", "", JsonObject.of("total", 50)).status()).isEqualTo(503);
    }

    assertThat(FIRST.add("overdue", "stock", 1, "k").count("stock")).isEqualTo(2);
    assertThat(stock.levels()).containsExactly(2L, 0L, 2L);
  }

  @Test
  void aRefusedWriteLeavesNoRow() {
    assertThat(FIRST.add("untouched", "stock", -1, "k").status()).isEqualTo(409);
    assertThat(new Stock(FIRST, "untouched").end("r", "confirm").status()).isEqualTo(404);

    assertThat(SQL.rows("SELECT * FROM tallygate.counts WHERE id = 'untouched'")).isEmpty();
  }

  @Test
  void ofManySettersWithOneRevisionOneWins() {
    long revision = Stock.of(FIRST, "raced", 1).revision();

    var codes =
        Concurrently.run(
            12,
            n ->
                new Stock(either(n), "raced")
                    .call("PUT", "", JsonObject.of("total", 1, "ifRevision", revision))
                    .code());

    assertThat(codes).filteredOn("stale_revision"::equals).hasSize(11);
  }

  @ParameterizedTest
  @MethodSource(SETUPS)
  void aBatchMixesKindsInOrder(Client client) {
    var changes =
        List.of(
            client.change("add", "mixed", "stock").put("delta", 2).put("key", "a"),
            client.change("add", "mixed", "stock").put("delta", -1).put("key", "b"),
            client.change("add", "mixed", "view"),
            client.change("add", "mixed", "stock").put("delta", -2).put("key", "c"),
            client.change("add", "mixed", "stock").put("delta", -1).put("key", "d"));

    var shown =
        client.changes(changes).results().stream()
            .map(result -> result.getJsonObject("target"))
            .map(target -> target == null ? null : target.getJsonObject("counts"))
            .map(
                counts ->
                    counts == null
                        ? "refused"
                        : counts.getLong("stock") + "/" + counts.getLong("view"));

    assertThat(shown).containsExactly("2/0", "1/0", "1/1", "refused", "0/1");
  }

  @Test
  void everyReadShowsEarlierWritesWhileLikesDrainAndTargetsAreEvicted() {
    Concurrently.run(
        4,
        thread -> {
          long seen = 0;
          for (int n = 0; n < 60; n++) {
            either(n).react("busy", "collect", thread + "-" + n);
            long written = either(n).add("busy", "stock", 1, thread + "-" + n).count("stock");
            if (thread == 0 && n % 5 == 0) {
              StoreBackdoor.evict(REDIS, "busy");
            }
            long read = either(n + 1).read("busy").count("stock");
            assertThat(read).isGreaterThanOrEqualTo(Math.max(written, seen));
            seen = read;
          }
          return seen;
        });

    assertThat(FIRST.read("busy").count("stock")).isEqualTo(240);
    assertThat(FIRST.read("busy").count("collect")).isEqualTo(240);
  }
}

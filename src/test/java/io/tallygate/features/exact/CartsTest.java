package io.tallygate.features.exact;

import static io.tallygate.testing.Calls.runJob;
import static io.tallygate.testing.ScreensFixture.FIRST;
import static io.tallygate.testing.ScreensFixture.SECOND;
import static io.tallygate.testing.ScreensFixture.SQL;
import static io.tallygate.testing.ScreensFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Concurrently;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CartsTest {
  private static final String CARTS = "/v1/reservations/";

  private static String counter(String item) {
    return "/v1/targets/item/" + item + "/counters/stock";
  }

  private static JsonObject stock(String item, @Nullable Object... fields) {
    var body = new JsonObject();
    for (int i = 0; i < fields.length; i += 2) {
      body.put((String) fields[i], fields[i + 1]);
    }
    Reply reply = FIRST.call("PUT", counter(item), body);
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return reply.body();
  }

  /** One of each item. */
  private static JsonObject cart(@Nullable String user, String... items) {
    return JsonObject.of(
        "user",
        user,
        "lines",
        Stream.of(items)
            .map(item -> JsonObject.of("type", "item", "id", item, "counter", "stock"))
            .toList());
  }

  private static String outcome(Reply reply) {
    return reply.status() == 200 ? reply.body().getString("state") : reply.code();
  }

  private static String hold(String id, JsonObject cart) {
    return outcome(FIRST.call("PUT", CARTS + id, cart));
  }

  private static String end(String id, String how) {
    return outcome(SECOND.call("POST", CARTS + id + "/" + how));
  }

  /** Returns "TOTAL HELD". */
  private static String levels(String item) {
    JsonObject counter = SECOND.call("GET", counter(item)).body();
    return counter.getLong("total") + " " + counter.getLong("held");
  }

  @Test
  void cartsInOppositeOrdersAreHeldWholeAndKeepToTheCaps() {
    stock("left", "total", 30);
    stock("right", "total", 100, "maxPerUser", 2);

    List<String> outcomes =
        Concurrently.run(
            80,
            n ->
                outcome(
                    n % 2 == 0
                        ? FIRST.call("PUT", CARTS + "rush" + n, cart("u" + n / 8, "left", "right"))
                        : SECOND.call(
                            "PUT", CARTS + "rush" + n, cart("u" + n / 8, "right", "left"))));

    assertThat(outcomes)
        .containsOnly("held", "over_user_limit")
        .filteredOn("held"::equals)
        .hasSize(20);
    assertThat(List.of(levels("left"), levels("right"))).containsExactly("30 20", "100 20");
  }

  @Test
  void aRefusalNamesItsLineHoldsNothingAndLeavesTheIdFree() {
    stock("plenty", "total", 5);
    Reply refused = FIRST.call("PUT", CARTS + "retry", cart("ada", "plenty", "none"));
    assertThat(refused.code()).isEqualTo("insufficient");
    assertThat(refused.body().getString("detail")).contains("'none'");
    assertThat(levels("plenty")).isEqualTo("5 0");
    assertThat(FIRST.call("GET", CARTS + "retry").code()).isEqualTo("unknown_reservation");

    assertThat(
            FIRST
                .call("PUT", CARTS + "retry", cart("ada", "plenty", "plenty"))
                .body()
                .getJsonArray("lines"))
        .containsExactly(
            JsonObject.of("type", "item", "id", "plenty", "counter", "stock", "amount", 2));
    assertThat(FIRST.withType("item").read("plenty").count("stock")).isEqualTo(3);
  }

  @Test
  void aCartEndsOnceAndRepeatsChangeNothing() {
    stock("cup", "total", 5);
    stock("lid", "total", 5);
    JsonObject held = FIRST.call("PUT", CARTS + "once", cart("ada", "cup", "lid")).body();

    assertThat(SECOND.call("PUT", CARTS + "once", cart("ada", "lid", "cup")).body())
        .isEqualTo(held);
    assertThat(SECOND.call("GET", CARTS + "once").body()).isEqualTo(held);
    assertThat(hold("once", cart("ada", "cup"))).isEqualTo("reservation_reused");
    assertThat(hold("once", cart("bo", "cup", "lid"))).isEqualTo("reservation_reused");
    assertThat(FIRST.call("POST", counter("cup") + "/reservations/once/cancel").code())
        .isEqualTo("unknown_reservation");
    assertThat(
            List.of(
                end("once", "confirm"),
                end("once", "confirm"),
                end("once", "cancel"),
                hold("once", cart("ada", "cup", "lid"))))
        .containsExactly("confirmed", "confirmed", "reservation_ended", "confirmed");
    assertThat(List.of(levels("cup"), levels("lid"))).containsOnly("4 0");
  }

  @Test
  void anExpiryFreesTheLinesAndTheCapUnlessTheCartWasExtended() {
    stock("brief", "total", 5, "maxPerUser", 1);
    stock("also", "total", 5);
    hold("extended", cart("bo", "brief", "also").put("ttlSeconds", 2));
    assertThat(hold("extended", cart("bo", "brief", "also").put("ttlSeconds", 600)))
        .isEqualTo("held");
    hold("expiring", cart("ada", "brief", "also").put("ttlSeconds", 2));

    eventually(
        () -> assertThat(outcome(SECOND.call("GET", CARTS + "expiring"))).isEqualTo("expired"));
    assertThat(end("expiring", "confirm")).isEqualTo("reservation_ended");
    assertThat(hold("again", cart("ada", "brief"))).isEqualTo("held");
    assertThat(end("extended", "confirm")).isEqualTo("confirmed");
    assertThat(levels("also")).isEqualTo("4 0");
  }

  @Test
  void aCapCoversSingleReservationsEarlierPurchasesAndPurgedOnes() {
    String single = counter("rare") + "/reservations/";
    stock("rare", "total", 10);
    hold("bought", cart("ada", "rare"));
    end("bought", "confirm");
    stock("rare", "maxPerUser", 2);
    assertThat(stock("rare", "total", 20).getLong("maxPerUser")).isEqualTo(2);

    SQL.run(
        "UPDATE tallygate.reservations SET expires_at = now() - interval '9 days' WHERE target = 'rare'");
    SQL.run(
        "UPDATE tallygate.carts SET expires_at = now() - interval '9 days' WHERE id = 'bought'");
    for (String purge : List.of("purge", "purge_carts")) {
      SQL.run(
          "SET search_path = tallygate; "
              + SQL.textOf("features/exact/" + purge).replace("$1", "10"));
    }
    assertThat(FIRST.call("GET", CARTS + "bought").code()).isEqualTo("unknown_reservation");

    assertThat(outcome(FIRST.call("PUT", single + "nobody"))).isEqualTo("missing_user");
    assertThat(hold("nobody", cart(null, "rare"))).isEqualTo("missing_user");
    assertThat(outcome(FIRST.call("PUT", single + "second?user=ada"))).isEqualTo("held");
    assertThat(outcome(FIRST.call("PUT", single + "third?user=ada"))).isEqualTo("over_user_limit");
    FIRST.call("POST", single + "second/cancel");
    assertThat(hold("second", cart("ada", "rare"))).isEqualTo("held");
    assertThat(hold("third", cart("ada", "rare"))).isEqualTo("over_user_limit");

    assertThat(stock("rare", "maxPerUser", null).fieldNames()).doesNotContain("maxPerUser");
    assertThat(hold("third", cart("ada", "rare"))).isEqualTo("held");
  }

  @Test
  void aCartWithADeletedItemCannotBeConfirmedButCanBeCancelled() {
    stock("kept", "total", 5);
    stock("withdrawn", "total", 5);
    hold("broken", cart("ada", "withdrawn", "kept"));
    runJob(FIRST, "DELETE", "/admin/targets/item/withdrawn", null);

    assertThat(end("broken", "confirm")).isEqualTo("target_deleted");
    assertThat(hold("new", cart("ada", "kept", "withdrawn"))).isEqualTo("target_deleted");
    assertThat(end("broken", "cancel")).isEqualTo("cancelled");
    assertThat(levels("kept")).isEqualTo("5 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {}                                                                    | 'lines' is missing
      {"lines": []}                                                         | 'lines' has 0 lines
      {"lines": [null]}                                                     | lines[0]
      {"lines": [{"type": "item", "counter": "stock"}]}                     | lines[0]: The field 'id'
      {"lines": [{"type": "post", "id": 1, "counter": "like"}]}             | post.like is of the kind reaction
      {"lines": [{"type": "item", "id": 1, "counter": "stock", "amount": 0}]} | 'amount'
      {"user": "", "lines": []}                                             | user
      """,
      quoteCharacter = '`')
  void aProblemNamesItsField(String body, String detail) {
    Reply reply = FIRST.call("PUT", CARTS + "bad", body);
    assertThat(reply.status()).isIn(400, 404);
    assertThat(reply.body().getString("detail")).contains(detail);
  }
}

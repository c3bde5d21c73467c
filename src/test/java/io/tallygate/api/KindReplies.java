package io.tallygate.api;

import static io.tallygate.api.Expectations.expect;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.platform.http.PageRequest;
import io.tallygate.testing.Client;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TokenSigner;
import java.util.List;
import java.util.stream.Stream;

/**
 * Provokes what the OpenAPI document says of exact counters, carts, comments, rankings, history and
 * events.
 */
record KindReplies(Client service, Sql sql) {
  static final String TYPES =
      """
        item:
          stock:   { kind: exact, ownerMayReset: true, read: public, list: public, trending: true, top: true, history: 7d, events: true }
          comment: { kind: comments, write: users, list: public, events: true, likes: remark.like }
        memo:
          comment: { kind: comments, trending: true, top: true, history: 7d }
        remark:
          like:    { kind: reaction }
      """;

  private static final String STOCK = "/v1/targets/item/cy/counters/stock";
  private static final String HOLD = STOCK + "/reservations/r";
  private static final String COMMENTS = "/v1/targets/item/cy/comments";
  private static final String TEXT = "{\"text\": \"hi\"}";
  private static final String HUGE = " ".repeat(300_000);

  void provoke(int userLimit) {
    exactCounters();
    carts();
    comments();
    rankingsAndHistory();
    events();
    service.call("PATCH", "/v1/targets/item/cy/metadata", "{\"owner\": \"cy\"}");
    Client spent = service.withBearer(TokenSigner.SHARED.token("cy"));
    Stream.generate(() -> spent.call("POST", COMMENTS, TEXT))
        .limit(userLimit)
        .forEach(reply -> expect(201, reply));
    expect(429, spent.call("POST", COMMENTS, TEXT));
    expect(429, spent.call("DELETE", COMMENTS + "/1"));
    expect(429, spent.call("PATCH", COMMENTS + "/1", TEXT));
    expect(429, spent.call("PUT", STOCK, "{\"total\": 0}"));
  }

  private void exactCounters() {
    Client items = service.withType("item");
    expect(200, service.call("PUT", STOCK, "{\"total\": 2}"));
    expect(200, service.call("GET", STOCK));
    expect(200, service.call("PUT", HOLD));
    expect(200, service.call("GET", HOLD));
    expect("missing_key", items.add("cy", "stock", 1));
    expect("insufficient", items.add("cy", "stock", -2, "k"));
    expect("below_held", service.call("PUT", STOCK, "{\"total\": 0}"));
    expect("stale_revision", service.call("PUT", STOCK, "{\"total\": 5, \"ifRevision\": 0}"));
    expect("out_of_range", service.call("PUT", STOCK, "{\"total\": 9007199254740992}"));
    expect("reservation_reused", service.call("PUT", HOLD, "{\"amount\": 2}"));
    expect("insufficient", service.call("PUT", HOLD + "2", "{\"amount\": 2}"));
    expect("unknown_reservation", service.call("GET", HOLD + "2"));
    expect(200, service.call("PUT", HOLD + "2"));
    expect(200, service.call("POST", HOLD + "/confirm"));
    expect(200, service.call("POST", HOLD + "2/cancel"));
    expect("reservation_ended", service.call("POST", HOLD + "/cancel"));
    expect("reservation_ended", service.call("POST", HOLD + "2/confirm"));
    for (String path : List.of(STOCK, HOLD)) {
      expect(413, service.call("PUT", path, HUGE));
      refusals("PUT", path);
      refusals("GET", path);
    }
    refusals("POST", HOLD + "/confirm");
    refusals("POST", HOLD + "/cancel");
  }

  private void carts() {
    String capped = "/v1/targets/item/capped/counters/stock";
    String cart = "/v1/reservations/c";
    Client ada = service.withQuery("user", "ada");
    assertThat(expect(200, service.call("PUT", capped, "{\"total\": 5, \"maxPerUser\": 2}")).text())
        .contains("maxPerUser");
    expect("missing_user", service.call("PUT", cart, cartOf("capped", 1)));
    expect("missing_user", service.call("PUT", capped + "/reservations/r"));
    expect("unknown_counter", ada.call("PUT", cart, cartOf("capped", 1).replace("stock", "love")));
    expect("insufficient", ada.call("PUT", cart, cartOf("bare", 1)));
    expect(413, ada.call("PUT", cart, HUGE));
    expect(200, ada.call("PUT", cart, cartOf("capped", 2)));
    expect(200, service.call("GET", cart));
    expect("reservation_reused", ada.call("PUT", cart, cartOf("capped", 1)));
    expect("over_user_limit", ada.call("PUT", cart + "2", cartOf("capped", 1)));
    expect("over_user_limit", ada.call("PUT", capped + "/reservations/r"));
    assertThat(expect(200, service.call("PUT", capped, "{\"maxPerUser\": null}")).text())
        .doesNotContain("maxPerUser");
    expect(200, ada.call("PUT", cart + "2", cartOf("capped", 1)));
    expect(200, service.call("POST", cart + "/confirm"));
    expect(200, service.call("POST", cart + "2/cancel"));
    expect("reservation_ended", service.call("POST", cart + "/cancel"));
    expect("reservation_ended", service.call("POST", cart + "2/confirm"));
    expect(400, service.call("PUT", cart, "{\"lines\": []}"));
    expect(403, stranger().call("PUT", cart));
    cartRefusals("GET", "/v1/reservations/%s");
    cartRefusals("POST", "/v1/reservations/%s/confirm");
    cartRefusals("POST", "/v1/reservations/%s/cancel");
  }

  /** Returns the body of a cart with one line. */
  static String cartOf(String item, int amount) {
    return """
        {"lines":[{"type":"item","id":"%s","counter":"stock","amount":%d}]}"""
        .formatted(item, amount);
  }

  private void cartRefusals(String method, String path) {
    expect(400, service.call(method, path.formatted("%FF")));
    expect("unknown_reservation", service.call(method, path.formatted("unmade")));
    expect(403, stranger().call(method, path.formatted("c")));
  }

  private void comments() {
    Client keyed = service.withQuery("user", "ada").withHeader("Idempotency-Key", "k");
    String one = expect(201, keyed.call("POST", COMMENTS, TEXT)).headers().get("Location");
    expect(200, keyed.call("POST", COMMENTS, TEXT));
    expect("key_reused", keyed.call("POST", COMMENTS, "{\"text\": \"other\"}"));
    expect(413, keyed.call("POST", COMMENTS, HUGE));
    refusals("POST", COMMENTS.replace("item", "memo"));
    for (String path : List.of(COMMENTS, one, one + "/replies")) {
      publicRead(path);
      refusals("GET", path.replace("item", "memo"));
    }
    editedAndLiked(one);
    refusals("DELETE", one);
    expect(204, service.call("DELETE", one));
    expect("unknown_comment", service.call("GET", one));
  }

  private void editedAndLiked(String one) {
    Client ada = service.withQuery("user", "ada");
    String id = expect(200, ada.call("PATCH", one, "{\"text\": \"hello\"}")).body().getString("id");
    expect(413, ada.call("PATCH", one, HUGE));
    expect(400, ada.call("PATCH", one, "{}"));
    expect("unknown_comment", ada.call("PATCH", COMMENTS + "/99999999", TEXT));
    expect("forbidden", stranger().call("PATCH", one, TEXT));
    service.withType("remark").react(id, "like", "ada");
    String byAda = "/v1/users/ada/comments/item";
    for (String path : List.of(COMMENTS + "?order=top", byAda)) {
      assertThat(expect(200, ada.call("GET", path)).items().get(0).fieldNames())
          .contains("editedAt", "counts", "mine");
    }
    refusals("GET", byAda);
  }

  private void rankingsAndHistory() {
    publicRead("/v1/trending/item/stock");
    refusals("GET", "/v1/trending/memo/comment");
    expect("not_trending", service.call("GET", "/v1/trending/item/comment"));
    publicRead("/v1/top/item/stock");
    refusals("GET", "/v1/top/memo/comment");
    expect("not_top", service.call("GET", "/v1/top/item/comment"));
    publicRead(STOCK + "/history");
    refusals("GET", "/v1/targets/memo/cy/counters/comment/history");
    expect("no_history", service.call("GET", "/v1/targets/item/cy/counters/comment/history"));
  }

  private void events() {
    expect(200, service.call("GET", "/v1/events?limit=1000"));
    expect(200, service.call("GET", "/v1/events?from=now"));
    assertThat(expect(200, service.call("GET", "/v1/events?type=item&counter=comment")).items())
        .isNotEmpty()
        .allSatisfy(event -> assertThat(event.fieldNames()).contains("comment", "parent"));
    expect("unknown_type", service.call("GET", "/v1/events?type=clip"));
    expect("unknown_counter", service.call("GET", "/v1/events?counter=love"));
    expect(400, service.call("GET", "/v1/events?limit=0"));
    expect(403, stranger().call("GET", "/v1/events"));
    sql.run("UPDATE tallygate.event_feed SET purged = 1");
    expect("cursor_expired", service.call("GET", "/v1/events?cursor=" + PageRequest.cursor("0")));
  }

  private void publicRead(String path) {
    Client anyone = service.withBearer(null);
    String tag = expect(200, anyone.call("GET", path)).headers().get("ETag");
    expect(304, anyone.withHeader("If-None-Match", tag).call("GET", path));
  }

  private void refusals(String method, String path) {
    expect(400, service.call(method, path.replaceFirst("item|memo", "%FF")));
    expect(404, service.call(method, path.replaceFirst("item|memo", "clip")));
    expect(403, stranger().call(method, path));
  }

  private Client stranger() {
    return service.withBearer(TokenSigner.SHARED.token("stranger"));
  }
}

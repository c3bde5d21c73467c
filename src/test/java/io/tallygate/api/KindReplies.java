package io.tallygate.api;

import static io.tallygate.api.Expectations.expect;

import io.tallygate.platform.http.PageRequest;
import io.tallygate.testing.Client;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TokenSigner;
import java.util.List;
import java.util.stream.Stream;

/** Provokes what the OpenAPI document says of exact counters, comments, trending and events. */
record KindReplies(Client service, Sql sql) {
  static final String TYPES =
      """
        item:
          stock:   { kind: exact, ownerMayReset: true, read: public, list: public, trending: true, events: true }
          comment: { kind: comments, write: users, list: public }
        memo:
          comment: { kind: comments, trending: true }
      """;

  private static final String STOCK = "/v1/targets/item/cy/counters/stock";
  private static final String HOLD = STOCK + "/reservations/r";
  private static final String COMMENTS = "/v1/targets/item/cy/comments";
  private static final String TEXT = "{\"text\": \"hi\"}";
  private static final String HUGE = " ".repeat(300_000);

  void provoke(int userLimit) {
    exactCounters();
    comments();
    feeds();
    service.call("PATCH", "/v1/targets/item/cy/metadata", "{\"owner\": \"cy\"}");
    Client spent = service.withBearer(TokenSigner.SHARED.token("cy"));
    Stream.generate(() -> spent.call("POST", COMMENTS, TEXT))
        .limit(userLimit)
        .forEach(reply -> expect(201, reply));
    expect(429, spent.call("POST", COMMENTS, TEXT));
    expect(429, spent.call("DELETE", COMMENTS + "/1"));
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
    refusals("DELETE", one);
    expect(204, service.call("DELETE", one));
    expect("unknown_comment", service.call("GET", one));
  }

  private void feeds() {
    publicRead("/v1/trending/item/stock");
    refusals("GET", "/v1/trending/memo/comment");
    expect("not_trending", service.call("GET", "/v1/trending/item/comment"));
    expect(200, service.call("GET", "/v1/events"));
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

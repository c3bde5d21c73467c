package io.tallygate.api;

import static io.tallygate.api.Expectations.expect;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.tallygate.testing.TokenSigner;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;

/** Provokes what the OpenAPI document says of owners, states and bans. */
record StateReplies(Client service) {
  private static final String METADATA = "/v1/targets/post/owned/metadata";

  /** {@code spent} is a user who has used up their allowance. */
  void provoke(Client spent) {
    Client stranger = service.withBearer(TokenSigner.SHARED.token("passer-by"));
    expect(200, service.call("PATCH", METADATA, "{\"owner\": \"author\"}"));
    expect(200, service.call("GET", METADATA));
    expect(413, service.call("PATCH", METADATA, " ".repeat(300_000)));
    for (String call :
        List.of("GET " + METADATA, "PATCH " + METADATA, "DELETE /v1/targets/post/owned")) {
      expect(400, send(service, call.replace("post", "%FF")));
      expect(404, send(service, call.replace("post", "clip")));
      expect(403, send(stranger, call));
    }
    expect("own_target", service.react("owned", "vote", "author"));
    expect(429, spent.call("DELETE", "/v1/targets/post/owned"));

    service.call("PATCH", METADATA, "{\"state\": \"hidden\"}");
    expect("unknown_target", stranger.read("owned"));

    service.call("PATCH", METADATA, "{\"state\": \"locked\"}");
    service.call("PATCH", METADATA.replace("post", "item"), "{\"state\": \"locked\"}");
    expect("target_locked", stranger.react("owned", "like", null));
    expect("target_locked", stranger.unreact("owned", "like", null));
    expect(
        "target_locked",
        stranger.call("POST", "/v1/targets/item/owned/comments", "{\"text\": \"hi\"}"));
    expect(
        "target_locked",
        stranger.call("PATCH", "/v1/targets/item/owned/comments/1", "{\"text\": \"hi\"}"));

    deleted(stranger);
    service.admin("PUT", "/admin/users/spammer/ban");
    Waiting.until(
        "the ban holds",
        Duration.ofSeconds(5),
        () -> service.react("1", "like", "spammer").status() != 200);
    expect("user_banned", service.react("1", "like", "spammer"));
  }

  private void deleted(Client stranger) {
    expect(204, service.call("DELETE", "/v1/targets/post/gone"));
    String cart = "/v1/reservations/orphan";
    service.withType("item").add("gone", "stock", 1, "k");
    expect(200, service.call("PUT", cart, KindReplies.cartOf("gone", 1)));
    service.call("DELETE", "/v1/targets/item/gone");
    expect("target_deleted", service.call("PUT", cart + "2", KindReplies.cartOf("gone", 1)));
    expect("target_deleted", service.call("POST", cart + "/confirm"));
    expect("target_deleted", service.call("POST", cart + "/cancel"));
    expect("target_deleted", stranger.call("DELETE", "/v1/targets/post/gone"));
    """
    GET post/gone
    PATCH post/gone/metadata {}
    GET post/gone/reactions/like
    PUT post/gone/reactions/like?user=cy
    DELETE post/gone/reactions/like?user=cy
    POST post/gone/counters/view
    GET item/gone/comments
    POST item/gone/comments?user=cy {"text":"hi"}
    GET item/gone/comments/1
    PATCH item/gone/comments/1?user=cy {"text":"hi"}
    DELETE item/gone/comments/1
    GET item/gone/comments/1/replies
    GET item/gone/counters/stock
    GET item/gone/counters/stock/history
    PUT item/gone/counters/stock {"total":1}
    GET item/gone/counters/stock/reservations/r
    PUT item/gone/counters/stock/reservations/r
    POST item/gone/counters/stock/reservations/r/confirm
    POST item/gone/counters/stock/reservations/r/cancel
    """
        .lines()
        .forEach(
            call ->
                expect("target_deleted", send(service, call.replaceFirst(" ", " /v1/targets/"))));
  }

  /** A call is a method, a path and perhaps a body. */
  private static Reply send(Client client, String call) {
    List<String> words = Splitter.on(' ').splitToList(call);
    return client.call(words.get(0), words.get(1), Iterables.get(words, 2, null));
  }
}

package io.tallygate.chaos;

import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Posts and deletes comments on one target, and checks PostgreSQL against the replies. Thread-safe.
 */
final class CommentWorkload {
  private static final String WRONG_THREADS =
      """
      SELECT count(*) FROM tallygate.comments AS top
      WHERE target = ? AND parent = 0 AND replies <> (
        SELECT count(*) FROM tallygate.comments
        WHERE (target, counter, parent) = (top.target, top.counter, top.id) AND listed)
      """;

  private final String target;
  private final AtomicInteger posted = new AtomicInteger();

  /**
   * Says whether each comment must be stored, may be, or must not be. The key is its text, which is
   * unique.
   */
  private final Map<String, ClientOutcome> comments = new ConcurrentHashMap<>();

  CommentWorkload(String target) {
    this.target = target;
  }

  /**
   * Posts a comment and a reply to it, and sometimes deletes the comment. Returns the HTTP replies.
   */
  List<Reply> postThread(Supplier<Client> anyGateway, Random random) {
    Reply top = post(anyGateway, null);
    if (ClientOutcome.of(top) != ClientOutcome.CONFIRMED) {
      return List.of(top);
    }
    Reply answer = post(anyGateway, top.body().getString("id"));
    if (random.nextBoolean()) {
      return List.of(top, answer);
    }
    Reply deleted = anyGateway.get().call("DELETE", top.headers().get("Location"));
    if (ClientOutcome.of(deleted) != ClientOutcome.REFUSED) {
      comments.put(
          top.body().getString("text"),
          ClientOutcome.of(deleted) == ClientOutcome.CONFIRMED
              ? ClientOutcome.REFUSED
              : ClientOutcome.UNKNOWN);
    }
    return List.of(top, answer, deleted);
  }

  /** Sends the comment twice with one idempotency key, as a client that missed the reply would. */
  private Reply post(Supplier<Client> anyGateway, @Nullable String parent) {
    String text = "comment-" + posted.incrementAndGet();
    Supplier<Reply> send =
        () ->
            anyGateway
                .get()
                .withHeader("Idempotency-Key", text)
                .call(
                    "POST",
                    "/v1/targets/post/" + target + "/comments?user=talker",
                    JsonObject.of("text", text, "parent", parent));
    Reply first = send.get();
    Reply second = send.get();
    comments.put(text, ClientOutcome.of(first).or(ClientOutcome.of(second)));
    return second;
  }

  int comments() {
    return comments.size();
  }

  void check(Sql sql, Violations violations) {
    var stored =
        sql.column(
            "SELECT text FROM tallygate.comments WHERE target = ? AND text IS NOT NULL", target);
    violations.compare("the text", stored, comments);
    violations.compare(
        "the count of comments",
        sql.count("post", target, "comment"),
        stored.size(),
        stored.size());
    violations.compare("threads with a wrong count", sql.number(WRONG_THREADS, target), 0, 0);
  }
}

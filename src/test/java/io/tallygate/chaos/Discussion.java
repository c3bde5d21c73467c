package io.tallygate.chaos;

import com.google.common.collect.HashMultiset;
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
 * People who comment on one target, and the account of what they were told. Safe from any thread.
 */
final class Discussion {
  private static final String WRONG_THREADS =
      """
      SELECT count(*) FROM tallygate.comments AS top
      WHERE target = ? AND parent = 0 AND replies <> (
        SELECT count(*) FROM tallygate.comments
        WHERE (target, counter, parent) = (top.target, top.counter, top.id) AND listed)
      """;

  private final String target;
  private final AtomicInteger said = new AtomicInteger();

  /**
   * By text, which is different for each: whether the comment must be there, may be, or must not.
   */
  private final Map<String, Fate> comments = new ConcurrentHashMap<>();

  Discussion(String target) {
    this.target = target;
  }

  /** Starts a thread, answers it, and may delete it. Returns the replies. */
  List<Reply> talk(Supplier<Client> anyGateway, Random random) {
    Reply top = say(anyGateway, null);
    if (Fate.of(top) != Fate.CONFIRMED) {
      return List.of(top);
    }
    Reply answer = say(anyGateway, top.body().getString("id"));
    if (random.nextBoolean()) {
      return List.of(top, answer);
    }
    Reply deleted = anyGateway.get().call("DELETE", top.headers().get("Location"));
    if (Fate.of(deleted) != Fate.REFUSED) {
      comments.put(
          top.body().getString("text"),
          Fate.of(deleted) == Fate.CONFIRMED ? Fate.REFUSED : Fate.UNKNOWN);
    }
    return List.of(top, answer, deleted);
  }

  /** Sends it twice under one key, as a client that missed the reply would. */
  private Reply say(Supplier<Client> anyGateway, @Nullable String parent) {
    String text = "comment-" + said.incrementAndGet();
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
    comments.put(text, Fate.of(first).or(Fate.of(second)));
    return second;
  }

  int comments() {
    return comments.size();
  }

  void check(Sql sql, Findings findings) {
    var stored =
        HashMultiset.create(
            sql.column(
                "SELECT text FROM tallygate.comments WHERE target = ? AND text IS NOT NULL",
                target));
    comments.forEach(
        (text, fate) ->
            findings.compare(
                text,
                stored.count(text),
                fate == Fate.CONFIRMED ? 1 : 0,
                fate == Fate.REFUSED ? 0 : 1));
    findings.compare(
        "the count of comments",
        sql.count("post", target, "comment"),
        stored.size(),
        stored.size());
    findings.compare("threads with a wrong count", sql.number(WRONG_THREADS, target), 0, 0);
  }
}

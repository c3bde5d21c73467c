package io.tallygate.chaos;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.chaos.Stored.Count;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares PostgreSQL with a history, and each gateway's answers with PostgreSQL. */
record Checker(History history, Stored stored) {
  private static final int FEED_SIZE = 100;

  /** Asking for {@code mine} takes a request for each user, so only the latest are asked. */
  private static final int MAX_VOTERS = 100;

  Findings check(List<Client> gateways) {
    Findings findings = history.check(stored);
    for (Client gateway : gateways) {
      compare(gateway, history.targets(), null, findings);
      history
          .latestVoters(MAX_VOTERS)
          .forEach((user, ids) -> compare(gateway, ids, user, findings));
    }
    return findings;
  }

  private void compare(Client gateway, List<String> ids, @Nullable String user, Findings findings) {
    for (List<String> page : Lists.partition(ids, FEED_SIZE)) {
      Reply feed = gateway.feed(page, user);
      if (feed.status() != 200) {
        findings.noteStale("a feed got " + feed.status() + " " + feed.text());
        continue;
      }
      List<JsonObject> items = feed.items();
      for (int i = 0; i < page.size(); i++) {
        JsonObject expected = expected(page.get(i), user);
        if (!expected.equals(items.get(i))) {
          findings.noteStale(
              "user %s sees %s in place of %s".formatted(user, items.get(i), expected));
        }
      }
    }
  }

  /** The whole answer, so one that is marked as degraded differs too. */
  private JsonObject expected(String id, @Nullable String user) {
    var counts = new JsonObject();
    Iterables.concat(Counters.REACTIONS, Counters.TALLIES, List.of("comment"))
        .forEach(counter -> counts.put(counter, stored.count(new Count(id, counter))));
    var target = JsonObject.of("type", "post", "id", id, "counts", counts);
    return user == null
        ? target
        : target.put("mine", new JsonArray(stored.held(id, user, Counters.REACTIONS)));
  }
}

package io.tallygate.chaos;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.chaos.StoredState.Count;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares PostgreSQL with a history, and each gateway's answers with PostgreSQL. */
record ConsistencyChecker(History history, StoredState stored) {
  private static final int FEED_SIZE = 100;

  /**
   * Checking {@code mine} takes one request for each user, so only the most recent users are
   * checked.
   */
  private static final int MAX_USERS = 100;

  Violations check(List<Client> gateways) {
    Violations violations = history.check(stored);
    for (Client gateway : gateways) {
      compare(gateway, history.targets(), null, violations);
      history
          .latestUsers(MAX_USERS)
          .forEach((user, ids) -> compare(gateway, ids, user, violations));
    }
    return violations;
  }

  private void compare(
      Client gateway, List<String> ids, @Nullable String user, Violations violations) {
    for (List<String> page : Lists.partition(ids, FEED_SIZE)) {
      Reply feed = gateway.feed(page, user);
      if (feed.status() != 200) {
        violations.addStale("a feed got " + feed.status() + " " + feed.text());
        continue;
      }
      List<JsonObject> items = feed.items();
      for (int i = 0; i < page.size(); i++) {
        JsonObject expected = expected(page.get(i), user);
        if (!expected.equals(items.get(i))) {
          violations.addStale(
              "user %s sees %s in place of %s".formatted(user, items.get(i), expected));
        }
      }
    }
  }

  /**
   * Returns the complete answer, so that an answer with {@code degraded} set counts as different
   * too.
   */
  private JsonObject expected(String id, @Nullable String user) {
    var counts = new JsonObject();
    Iterables.concat(WorkloadCounters.REACTIONS, WorkloadCounters.TALLIES, List.of("comment"))
        .forEach(counter -> counts.put(counter, stored.count(new Count(id, counter))));
    var target = JsonObject.of("type", "post", "id", id, "counts", counts);
    return user == null
        ? target
        : target.put("mine", new JsonArray(stored.held(id, user, WorkloadCounters.REACTIONS)));
  }
}

package io.tallygate.chaos;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.tallygate.testing.Client;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compares PostgreSQL with what is known of some clips, and the gateways with PostgreSQL. */
record ModerationChecker(Sql sql, List<Client> gateways, Violations violations) {
  private static final Duration JOBS_TIMEOUT = Duration.ofMinutes(3);
  private static final String IS_IDLE =
      """
      SELECT count(*) WHERE NOT EXISTS (SELECT FROM tallygate.jobs WHERE state = 'running')
        AND NOT EXISTS (SELECT FROM tallygate.stale_entries)
      """;
  private static final String STATES =
      "SELECT id, state FROM tallygate.targets WHERE type = 'clip'";
  private static final String LIKES_AND_COMMENTS =
      """
      SELECT id, user_id FROM tallygate.reactions WHERE type = 'clip'
      UNION ALL
      SELECT target, text FROM tallygate.comments
      """;
  private static final String COUNTS =
      "SELECT id, counter || ' ' || value FROM tallygate.counts WHERE type = 'clip'";

  /** Each user, what their two rollups should be, and what is stored of them. */
  private static final String ROLLUPS =
      """
      SELECT id, sum(given), sum(received), sum(stored_given), sum(stored_received)
      FROM (
        SELECT user_id, 1, 0, 0, 0 FROM tallygate.reactions WHERE type = 'clip' AND counter = 'like'
        UNION ALL
        SELECT owner, 0, value, 0, 0 FROM tallygate.counts JOIN tallygate.targets USING (type, id)
        WHERE type = 'clip' AND counter = 'like'
        UNION ALL
        SELECT id, 0, 0, value * (counter = 'given')::integer, value * (counter = 'received')::integer
        FROM tallygate.counts WHERE type = 'user'
      ) AS parts (id, given, received, stored_given, stored_received)
      WHERE starts_with(id, ?) GROUP BY id
      """;

  static void awaitBackgroundWork(Sql sql) {
    Waiting.until(
        "no job runs, and no rollup is queued", JOBS_TIMEOUT, () -> sql.number(IS_IDLE) == 1);
  }

  void checkClips(List<Clip> clips) {
    ListMultimap<String, String> states = byId(STATES);
    ListMultimap<String, String> rows = byId(LIKES_AND_COMMENTS);
    ListMultimap<String, String> counts = byId(COUNTS);
    var inherited = new HashMap<Clip, Map<String, ClientOutcome>>();
    // An heir comes after the clip that is merged into it.
    for (Clip clip : clips) {
      String id = clip.id();
      String state = states.get(id).stream().findAny().orElse("open");
      checkState(clip, state);
      if (state.equals("deleted")) {
        inherited.put(clip.heir(), clip.writes());
        checkGone(id, rows.get(id), counts.get(id));
      } else {
        var writes = new HashMap<>(clip.writes());
        writes.putAll(inherited.getOrDefault(clip, Map.of()));
        violations.compare("on " + id + ",", rows.get(id), writes);
        checkCounts(id, rows.get(id));
      }
    }
  }

  private void checkState(Clip clip, String state) {
    var possible = clip.states().possible();
    var subject = "%s, %s and not %s,".formatted(clip.id(), state, possible);
    violations.compare(subject, possible.contains(state) ? 1 : 0, 1, 1);
    int status = Map.of("hidden", 404, "deleted", 410).getOrDefault(state, 200);
    for (Client gateway : gateways) {
      Reply reply = gateway.withType("clip").withBearer(null).read(clip.id());
      if (reply.status() != status) {
        violations.addStale("%s is %s, and shows as %s".formatted(clip.id(), state, reply.text()));
      }
    }
  }

  private void checkGone(String id, List<String> rows, List<String> counts) {
    if (!rows.isEmpty() || !counts.isEmpty()) {
      violations.addLeak("%s is deleted, and has %s and %s".formatted(id, rows, counts));
    }
  }

  private void checkCounts(String id, List<String> rows) {
    long comments = rows.stream().filter(row -> row.startsWith("comment-")).count();
    checkShown("clip", id, Map.of("like", rows.size() - comments, "comment", comments));
  }

  void checkRollups(String prefix) {
    for (List<String> row : sql.rows(ROLLUPS, prefix)) {
      String user = row.get(0);
      List<Long> sums = row.stream().skip(1).map(Long::valueOf).toList();
      violations.compare("given of " + user, sums.get(2), sums.get(0), sums.get(0));
      violations.compare("received of " + user, sums.get(3), sums.get(1), sums.get(1));
      checkShown("user", user, Map.of("given", sums.get(0), "received", sums.get(1)));
    }
  }

  /** Comes last, because it would mend what the other checks look for. */
  void checkReconcileRepairsNothing() {
    String path = ReconcileJobs.start(gateways.get(0));
    awaitBackgroundWork(sql);
    JsonObject job = ReconcileJobs.awaitDone(gateways.get(0), path);
    violations.compare("the list of a reconcile's repairs", job.getLong("repaired"), 0, 0);
  }

  private void checkShown(String type, String id, Map<String, Long> counts) {
    for (Client gateway : gateways) {
      Reply reply = gateway.withType(type).read(id);
      if (reply.status() != 200
          || reply.body().containsKey("degraded")
          || !counts.keySet().stream().allMatch(name -> reply.count(name) == counts.get(name))) {
        violations.addStale("%s shows as %s in place of %s".formatted(id, reply.text(), counts));
      }
    }
  }

  private ListMultimap<String, String> byId(String query) {
    ListMultimap<String, String> values = ArrayListMultimap.create();
    sql.rows(query).forEach(row -> values.put(row.get(0), row.get(1)));
    return values;
  }
}

package io.tallygate.chaos;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.tallygate.testing.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What PostgreSQL's public views hold for some targets. */
record StoredState(Map<Count, Long> counts, Set<Reaction> reactions) {
  private static final String COUNTS =
      "SELECT id, counter, value FROM tallygate.counts WHERE starts_with(id, ?)";
  private static final String REACTIONS =
      "SELECT id, counter, user_id FROM tallygate.reactions WHERE starts_with(id, ?)";

  record Count(String target, String counter) {}

  record Reaction(String target, String counter, String user) {}

  /** Reads the targets whose ids have this prefix. */
  static StoredState read(Sql sql, String prefix) {
    return new StoredState(
        sql.rows(COUNTS, prefix).stream()
            .collect(
                toMap(row -> new Count(row.get(0), row.get(1)), row -> Long.valueOf(row.get(2)))),
        sql.rows(REACTIONS, prefix).stream()
            .map(row -> new Reaction(row.get(0), row.get(1), row.get(2)))
            .collect(toSet()));
  }

  long count(Count count) {
    return counts.getOrDefault(count, 0L);
  }

  /** Returns those of these reactions that the user holds. */
  List<String> held(String target, String user, List<String> among) {
    return among.stream()
        .filter(each -> reactions.contains(new Reaction(target, each, user)))
        .toList();
  }
}

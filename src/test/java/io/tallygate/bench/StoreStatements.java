package io.tallygate.bench;

import io.tallygate.testing.TestPostgres;
import java.time.Duration;

/**
 * The two statements with which the drain stores a full round of new reactions to one target, with
 * no gateway. PostgreSQL makes up their arrays, in the drain's order.
 */
final class StoreStatements {
  private static final int ROWS = 12_000;
  private static final String TOTAL =
      "SELECT coalesce(sum(value), 0) FROM tallygate.counts WHERE counter = 'collect'";

  private final Pgbench pgbench;

  StoreStatements(TestPostgres postgres) {
    postgres.sql().run("CREATE SEQUENCE fans CACHE " + ROWS);
    var collect = Tallygate.reaction("collect", "collect");
    var now = filled("(extract(epoch FROM now()) * 1e6)::bigint");
    var users =
        "ARRAY(SELECT nextval('fans') * 2654435761 % 4294967296 || '-0-1'"
            + " FROM generate_series(1, "
            + ROWS
            + ") ORDER BY 1)";
    var insert =
        bind(
            "insert_reactions",
            users,
            filled("'0'::text"),
            filled(collect.groupId()),
            filled(collect.id()),
            now,
            now,
            filled(false));
    var move = bind("add_to_counts", one("'0'"), one(collect.id()), one(Tallygate.POST), one(ROWS));
    pgbench = new Pgbench(postgres, insert + move, 1, ROWS, TOTAL);
  }

  Run run(Duration length) {
    return pgbench.run(length);
  }

  /** Rounds up to whole transactions. */
  Run store(int rows) {
    return pgbench.repeat((rows + ROWS - 1) / ROWS);
  }

  private static String bind(String name, String... parameters) {
    var statement = Scripts.read("/sql/counters/store/" + name + ".sql").replaceAll("--.*", "");
    for (int i = 0; i < parameters.length; i++) {
      statement = statement.replace("$" + (i + 1), parameters[i]);
    }
    return statement.strip() + ";\n";
  }

  private static String filled(Object value) {
    return "array_fill(" + value + ", " + one(ROWS) + ")";
  }

  private static String one(Object value) {
    return "ARRAY[" + value + "]";
  }
}

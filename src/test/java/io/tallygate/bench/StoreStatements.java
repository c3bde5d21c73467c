package io.tallygate.bench;

import io.tallygate.testing.TestPostgres;
import java.time.Duration;

/**
 * Runs, without a gateway, the two statements with which the drain stores a full batch of new
 * reactions to one target. PostgreSQL generates their array parameters, sorted as the drain sorts
 * them.
 */
final class StoreStatements {
  static final String INSERT_REACTIONS = "/sql/counters/store/insert_reactions.sql";
  static final String ADD_TO_COUNTS = "/sql/counters/store/add_to_counts.sql";

  private static final int ROWS = 12_000;
  private static final String TOTAL =
      "SELECT coalesce(sum(value), 0) FROM tallygate.counts WHERE counter = 'collect'";

  private final Pgbench pgbench;

  StoreStatements(TestPostgres postgres) {
    postgres.sql().run("CREATE SEQUENCE fans CACHE " + ROWS);
    var collect = MeasuredGateway.reaction("collect", "collect");
    var now = filled("(extract(epoch FROM now()) * 1e6)::bigint");
    var users =
        "ARRAY(SELECT nextval('fans') * 2654435761 % 4294967296 || '-0-1'"
            + " FROM generate_series(1, "
            + ROWS
            + ") ORDER BY 1)";
    var insert =
        bind(
            INSERT_REACTIONS,
            users,
            filled("'0'::text"),
            filled(collect.groupId()),
            filled(collect.id()),
            now,
            now,
            filled(false),
            "false",
            "'{}'");
    var move =
        bind(ADD_TO_COUNTS, one("'0'"), one(collect.id()), one(MeasuredGateway.POST), one(ROWS));
    pgbench = new Pgbench(postgres, insert + move, 1, ROWS, TOTAL);
  }

  TimedRun run(Duration length) {
    return pgbench.run(length);
  }

  private static String bind(String resource, String... parameters) {
    var statement = ScriptResources.read(resource).replaceAll("--.*", "");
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

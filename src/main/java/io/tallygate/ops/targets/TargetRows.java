package io.tallygate.ops.targets;

import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.model.Counter;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.List;

/** Deletes one page of each kind of a target's rows. A page returns how many rows it had. */
final class TargetRows {
  static final int PAGE_SIZE = 2000;

  static final SqlStatement COMMENTS = load("delete_comments");
  static final SqlStatement KEYS = load("delete_keys");
  static final SqlStatement RESERVATIONS = load("delete_reservations");
  static final SqlStatement PURCHASES = load("delete_purchases");

  private static final SqlStatement REACTIONS = load("delete_reactions");
  private static final SqlStatement LOWER_COUNTS = load("lower_counts");
  private static final SqlStatement GROUPS = load("read_groups");
  private static final SqlStatement TOMBSTONES = load("delete_tombstones");
  private static final SqlStatement COUNTS = load("delete_counts");

  private TargetRows() {}

  private static SqlStatement load(String name) {
    return SqlStatement.load("ops/targets/" + name);
  }

  static Future<Integer> page(SqlClient transaction, SqlStatement delete, Target target) {
    return delete.run(transaction, target.type(), target.id(), PAGE_SIZE).map(RowSet::rowCount);
  }

  /** The counts fall with their rows, so that the SQL views agree after every page. */
  static Future<Integer> reactions(SqlClient transaction, Target target) {
    return REACTIONS
        .list(transaction, row -> row, target.type(), target.id(), PAGE_SIZE)
        .compose(
            rows -> {
              Integer[] counters = new ArrayColumns<>(rows).ints(row -> row.getInteger(1));
              List<String> users = rows.stream().map(row -> row.getString(0)).toList();
              return LOWER_COUNTS
                  .run(transaction, target.id(), counters)
                  .compose(lowered -> StaleQueue.addUsers(transaction, users))
                  .map(rows.size());
            });
  }

  static Future<Integer> tombstones(SqlClient transaction, Target target) {
    return GROUPS
        .list(
            transaction,
            row -> Counter.groupIdOf(row.getString(0), row.getString(1)),
            target.type())
        .compose(
            groups ->
                TOMBSTONES.run(transaction, groups.toArray(Integer[]::new), target.id(), PAGE_SIZE))
        .map(RowSet::rowCount);
  }

  /** Deletes them all, and returns 0 because no more are left. */
  static Future<Integer> counts(SqlClient transaction, Target target) {
    return COUNTS
        .run(transaction, target.type(), target.id())
        .compose(deleted -> InvalidationOutbox.add(transaction, List.of(target)))
        .map(0);
  }
}

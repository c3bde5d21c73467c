package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.ImmutableSet;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The queue of rollups to compute again. An entry commits with the change that causes it, and names
 * a user, or a target that stands for whoever owns it by then.
 */
public final class StaleRollups {
  private static final SqlStatement READ_SOURCES =
      SqlStatement.load("counters/store/read_rollup_sources");
  private static final SqlStatement ADD_USERS = SqlStatement.load("counters/store/add_stale_users");
  private static final SqlStatement ADD_TARGETS =
      SqlStatement.load("counters/store/add_stale_targets");

  private StaleRollups() {}

  /** The counters that any rollup adds up. They must be read under the {@link WriterLock}. */
  record Sources(Set<Integer> given, Set<Integer> received) {
    static Future<Sources> read(SqlClient transaction) {
      return READ_SOURCES
          .one(transaction)
          .map(
              row ->
                  new Sources(
                      ImmutableSet.copyOf(row.getArrayOfIntegers(0)),
                      ImmutableSet.copyOf(row.getArrayOfIntegers(1))));
    }

    /** Queues the users and targets whose changes have altered one of these counters. */
    Future<?> add(SqlClient transaction, List<ChangeInTransaction<?>> stored) {
      if (given.isEmpty() && received.isEmpty()) {
        return succeededFuture();
      }
      var users = new HashSet<String>();
      var targets = new HashSet<Target>();
      for (ChangeInTransaction<?> each : stored) {
        Change change = each.change();
        ChangeResult.DeltaConsumer note =
            (counter, delta) -> {
              if (given.contains(counter)) {
                users.add(change.user());
              }
              if (received.contains(counter)) {
                targets.add(change.target());
              }
            };
        each.result().forEachDelta(change, note);
      }
      return Future.all(addUsers(transaction, users), addTargets(transaction, targets));
    }
  }

  public static Future<?> addUsers(SqlClient transaction, Collection<String> users) {
    Object ids = users.toArray(String[]::new);
    return users.isEmpty() ? succeededFuture() : ADD_USERS.run(transaction, ids);
  }

  public static Future<?> addTargets(SqlClient transaction, Collection<Target> targets) {
    var columns = new ArrayColumns<>(targets);
    return targets.isEmpty()
        ? succeededFuture()
        : ADD_TARGETS.run(transaction, columns.ints(Target::type), columns.text(Target::id));
  }
}

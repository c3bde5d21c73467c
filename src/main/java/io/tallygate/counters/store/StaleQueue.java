package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Ascii;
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
import java.util.function.Function;

/**
 * A queue of the users and targets whose derived data must be computed again. An entry commits with
 * the change that causes it.
 */
public enum StaleQueue {
  /** Here a target stands for whoever owns it when the entry is taken. */
  ROLLUPS,
  /**
   * Top lists, and the order of comments. They have a queue of their own, because a rollup can be
   * slow.
   */
  RANKINGS;

  private static final SqlStatement READ_SOURCES =
      SqlStatement.load("counters/store/read_derivation_sources");
  private static final SqlStatement ADD_USERS = SqlStatement.load("counters/store/add_stale_users");
  private static final SqlStatement ADD_TARGETS =
      SqlStatement.load("counters/store/add_stale_targets");

  /** The counters that anything derives from. They must be read under the {@link WriterLock}. */
  record Sources(Set<Integer> given, Set<Integer> received, Set<Integer> ranked) {
    static Future<Sources> read(SqlClient transaction) {
      return READ_SOURCES
          .one(transaction)
          .map(
              row ->
                  new Sources(
                      ImmutableSet.copyOf(row.getArrayOfIntegers(0)),
                      ImmutableSet.copyOf(row.getArrayOfIntegers(1)),
                      ImmutableSet.copyOf(row.getArrayOfIntegers(2))));
    }

    /** Queues the users and targets whose changes have altered one of these counters. */
    Future<?> add(SqlClient transaction, List<ChangeInTransaction<?>> stored) {
      return Future.all(
          addUsers(transaction, altering(given, stored, Change::user)),
          ROLLUPS.add(transaction, altering(received, stored, Change::target)),
          RANKINGS.add(transaction, altering(ranked, stored, Change::target)));
    }

    private static <T> Set<T> altering(
        Set<Integer> counters, List<ChangeInTransaction<?>> stored, Function<Change, T> part) {
      if (counters.isEmpty()) {
        return Set.of();
      }
      var found = new HashSet<T>();
      for (ChangeInTransaction<?> each : stored) {
        ChangeResult.DeltaConsumer note =
            (counter, delta) -> {
              if (counters.contains(counter)) {
                found.add(part.apply(each.change()));
              }
            };
        each.result().forEachDelta(each.change(), note);
      }
      return found;
    }
  }

  /** Its name in PostgreSQL. */
  public String word() {
    return Ascii.toLowerCase(name());
  }

  /** Adds the targets to this queue alone. */
  public Future<?> add(SqlClient transaction, Collection<Target> targets) {
    return addTargets(transaction, targets, word());
  }

  /** Only rollups derive from what a user does. */
  public static Future<?> addUsers(SqlClient transaction, Collection<String> users) {
    Object ids = users.toArray(String[]::new);
    return users.isEmpty() ? succeededFuture() : ADD_USERS.run(transaction, ids);
  }

  /** Adds the targets to both queues. */
  public static Future<?> addTargets(SqlClient transaction, Collection<Target> targets) {
    return addTargets(transaction, targets, ROLLUPS.word(), RANKINGS.word());
  }

  private static Future<?> addTargets(
      SqlClient transaction, Collection<Target> targets, String... queues) {
    var columns = new ArrayColumns<>(targets);
    return targets.isEmpty()
        ? succeededFuture()
        : ADD_TARGETS.run(
            transaction, columns.ints(Target::type), columns.text(Target::id), queues);
  }
}

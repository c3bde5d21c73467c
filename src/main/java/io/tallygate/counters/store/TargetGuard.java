package io.tallygate.counters.store;

import io.tallygate.counters.store.ChangeSource.Cause;
import io.tallygate.model.Actor;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Target;
import io.tallygate.model.TargetAccess;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The states and owners of the targets that one transaction writes to. To keep changes from a
 * deleted target, it must be read under the {@link WriterLock}.
 */
public final class TargetGuard {
  private static final SqlStatement READ = SqlStatement.load("counters/store/read_access");
  private static final Found NO_METADATA = new Found(TargetAccess.DEFAULT, false, -1);

  private final Map<Target, Found> found = new HashMap<>();

  private record Found(TargetAccess access, boolean closed, long deletedAt) {}

  private TargetGuard(List<Target> targets, RowSet<Row> rows) {
    for (Row row : rows) {
      found.put(
          targets.get(row.getInteger(0) - 1),
          new Found(TargetAccess.of(row.getLong(1)), row.getBoolean(2), row.getLong(3)));
    }
  }

  public static Future<TargetGuard> read(SqlClient transaction, Collection<Target> targets) {
    List<Target> distinct = List.copyOf(new HashSet<>(targets));
    var columns = new ArrayColumns<>(distinct);
    return READ.run(transaction, columns.ints(Target::type), columns.text(Target::id))
        .map(rows -> new TargetGuard(distinct, rows));
  }

  public TargetAccess accessOf(Target target) {
    return of(target).access();
  }

  /**
   * Whether the target takes no more rows. One that is being merged already refuses callers, but
   * still takes the changes that were acknowledged before.
   */
  public boolean isClosed(Target target) {
    return of(target).closed();
  }

  /** Returns the result of a change that must not be stored, or else null. */
  @Nullable ChangeResult verdictOn(Change change, ChangeSource source) {
    Found target = of(change.target());
    Actor actor = source.actorOf().apply(change);
    ChangeStatus refusal = actor == null ? null : target.access().refusalOf(actor);
    if (refusal != null) {
      return ChangeResult.of(refusal, null);
    }
    // A merge may bring old reactions to an id that was deleted and freed, and an erase removes
    // them.
    boolean isLate =
        change.at() <= target.deletedAt()
            && (source.cause() == Cause.CALLER || source.cause().isFromFile());
    return target.closed() || isLate ? ErasureFilter.dropped(change, target.deletedAt()) : null;
  }

  private Found of(Target target) {
    return found.isEmpty() ? NO_METADATA : found.getOrDefault(target, NO_METADATA);
  }
}

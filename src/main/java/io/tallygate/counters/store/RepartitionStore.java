package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.UUID;

/** Records in PostgreSQL how far a change of the number of partitions has got. */
public final class RepartitionStore {
  private static final SqlStatement BEGIN =
      SqlStatement.load("counters/store/begin_repartitioning");
  private static final SqlStatement SWITCH = SqlStatement.load("counters/store/switch_partitions");
  private static final SqlStatement SPREAD = SqlStatement.load("counters/store/spread_shards");
  private static final SqlStatement END = SqlStatement.load("counters/store/end_repartitioning");
  private static final SqlStatement HAS_GATEWAYS = SqlStatement.load("counters/store/has_gateways");

  private final Database database;

  public RepartitionStore(Database database) {
    this.database = database;
  }

  /** A change that is under way. Once it has switched, only the old keys are left to delete. */
  public record Repartitioning(UUID id, int oldCount, boolean switched) {}

  /** How an attempt to begin a change went. */
  public enum Outcome {
    BEGUN("it has begun"),
    OLD_GATEWAY("a gateway of version 0.1 is running, or was killed in the last minute"),
    OTHER_SETTING("a running gateway has another number in redis.partitions"),
    OTHER_CHANGE("another change is under way");

    private final String reason;

    Outcome(String reason) {
      this.reason = reason;
    }

    public String reason() {
      return reason;
    }
  }

  /**
   * Ends every epoch, and lets no new one be claimed until the switch.
   *
   * @param ignoreSilent whether a gateway that has long been silent may be taken to have stopped
   */
  public Future<Outcome> begin(int from, int to, boolean ignoreSilent) {
    return database
        .transaction(
            tx -> EpochStore.lockShared(tx).compose(held -> BEGIN.one(tx, from, to, ignoreSilent)))
        .map(row -> Outcome.valueOf(row.getString(0)));
  }

  /**
   * Replaces the partitions, and returns whether it did. Their streams must have been closed and
   * found empty since these states were read.
   */
  public Future<Boolean> switchOver(List<StoredPartitionState> drained) {
    Long[] epochs = new ArrayColumns<>(drained).longs(StoredPartitionState::epoch);
    return database.transaction(
        tx -> EpochStore.lockExclusive(tx).compose(held -> switchOver(tx, epochs)));
  }

  private static Future<Boolean> switchOver(SqlClient transaction, Long[] epochs) {
    return SWITCH
        .list(transaction, row -> row.getInteger(0), (Object) epochs)
        .compose(
            count ->
                count.isEmpty()
                    ? succeededFuture(false)
                    : SPREAD.run(transaction, count.get(0)).map(true));
  }

  public Future<?> end(Repartitioning change) {
    return database.run(END, change.id());
  }

  /** Whether any gateway is running, or has stopped in the last day with changes left to store. */
  public Future<Boolean> hasGateways() {
    return database.one(HAS_GATEWAYS).map(row -> row.getBoolean(0));
  }
}

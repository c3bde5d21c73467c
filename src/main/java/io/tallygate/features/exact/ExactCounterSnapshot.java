package io.tallygate.features.exact;

import com.google.common.collect.Streams;
import io.tallygate.features.exact.ExactResult.Reservation;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored state that is needed to decide one command.
 *
 * @param hasExpiredHolds whether some hold has expired, but is still counted in {@code held}
 * @param now the time by the database's clock
 * @param keyDelta the delta with which the command's idempotency key was used before, if it was
 * @param maxPerUser 0 if there is no cap
 * @param takenByBuyer what the command's buyer holds and has bought, if there is a cap
 */
record ExactCounterSnapshot(
    long total,
    long held,
    long revision,
    boolean hasExpiredHolds,
    Instant now,
    @Nullable Reservation reservation,
    @Nullable Long keyDelta,
    long maxPerUser,
    long takenByBuyer) {
  private static final SqlStatement READ = SqlStatement.load("features/exact/read_snapshots");

  static Future<List<ExactCounterSnapshot>> read(SqlClient client, List<ExactCommand> commands) {
    var columns = new ArrayColumns<>(commands);
    return READ.run(
            client,
            columns.text(command -> command.counterKey().id()),
            columns.ints(command -> command.counterKey().counter()),
            columns.text(ExactCommand::reservation),
            columns.text(ExactCommand::user),
            columns.text(ExactCommand::key),
            columns.longs(ExactCommand::buyer))
        .map(
            rows ->
                Streams.zip(commands.stream(), rows.stream(), ExactCounterSnapshot::of).toList());
  }

  private static ExactCounterSnapshot of(ExactCommand command, Row row) {
    return new ExactCounterSnapshot(
        row.getLong(0),
        row.getLong(1),
        row.getLong(2),
        row.getBoolean(3),
        row.getOffsetDateTime(4).toInstant(),
        row.getLong(5) == null ? null : reservation(command.reservation(), row),
        row.getLong(8),
        row.getLong(11),
        row.getLong(12));
  }

  private static Reservation reservation(String id, Row row) {
    var state = ExactResult.State.ofWord(row.getString(6));
    Instant expiresAt = row.getOffsetDateTime(7).toInstant();
    return new Reservation(
        id, row.getLong(5), state, expiresAt, Duration.ofSeconds(row.getLong(9)), row.getLong(10));
  }
}

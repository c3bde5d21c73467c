package io.tallygate.features.exact;

import com.google.common.collect.Streams;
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
 * What PostgreSQL holds that bears on one order.
 *
 * @param lapsed whether some hold has run out, and is still counted as held
 * @param now by the database's clock
 * @param keyDelta what the order's key came with before, if it did
 */
record ExactCounterSnapshot(
    long total,
    long held,
    long revision,
    boolean lapsed,
    Instant now,
    CommandResult.@Nullable Reservation reservation,
    @Nullable Long keyDelta) {
  private static final SqlStatement READ = SqlStatement.load("features/exact/read_snapshots");

  static Future<List<ExactCounterSnapshot>> read(SqlClient client, List<Command> commands) {
    var columns = new ArrayColumns<>(commands);
    return READ.run(
            client,
            columns.text(command -> command.counterKey().id()),
            columns.ints(command -> command.counterKey().counter()),
            columns.text(Command::reservation),
            columns.text(Command::user),
            columns.text(Command::key))
        .map(
            rows ->
                Streams.zip(commands.stream(), rows.stream(), ExactCounterSnapshot::of).toList());
  }

  private static ExactCounterSnapshot of(Command command, Row row) {
    return new ExactCounterSnapshot(
        row.getLong(0),
        row.getLong(1),
        row.getLong(2),
        row.getBoolean(3),
        row.getOffsetDateTime(4).toInstant(),
        row.getLong(5) == null
            ? null
            : new CommandResult.Reservation(
                command.reservation(),
                row.getLong(5),
                CommandResult.State.named(row.getString(6)),
                row.getOffsetDateTime(7).toInstant(),
                Duration.ofSeconds(row.getLong(9))),
        row.getLong(8));
  }
}

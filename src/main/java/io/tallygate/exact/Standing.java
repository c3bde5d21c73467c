package io.tallygate.exact;

import com.google.common.collect.Streams;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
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
record Standing(
    long total,
    long held,
    long revision,
    boolean lapsed,
    Instant now,
    Ruling.@Nullable Reservation reservation,
    @Nullable Long keyDelta) {
  private static final Statement READ = Statement.load("exact/read_standings");

  static Future<List<Standing>> read(SqlClient client, List<Order> orders) {
    var columns = new Columns<>(orders);
    return READ.run(
            client,
            columns.text(order -> order.account().id()),
            columns.ints(order -> order.account().counter()),
            columns.text(Order::reservation),
            columns.text(Order::user),
            columns.text(Order::key))
        .map(rows -> Streams.zip(orders.stream(), rows.stream(), Standing::of).toList());
  }

  private static Standing of(Order order, Row row) {
    return new Standing(
        row.getLong(0),
        row.getLong(1),
        row.getLong(2),
        row.getBoolean(3),
        row.getOffsetDateTime(4).toInstant(),
        row.getLong(5) == null
            ? null
            : new Ruling.Reservation(
                order.reservation(),
                row.getLong(5),
                Ruling.State.named(row.getString(6)),
                row.getOffsetDateTime(7).toInstant(),
                Duration.ofSeconds(row.getLong(9))),
        row.getLong(8));
  }
}

package io.tallygate.features.exact;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.features.exact.ExactResult.Cart;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads and writes the rows of carts. */
final class CartRows {
  private static final SqlStatement READ = SqlStatement.load("features/exact/read_carts");
  private static final SqlStatement INSERT = SqlStatement.load("features/exact/insert_carts");
  private static final SqlStatement UPDATE = SqlStatement.load("features/exact/update_carts");

  /** {@code cart} is as of now. {@code remaining} are its lines whose targets are not deleted. */
  record Found(Cart cart, List<CartLine> remaining) {}

  private CartRows() {}

  /** Returns those of the carts that exist. */
  static Future<List<Found>> read(SqlClient client, Collection<String> ids) {
    if (ids.isEmpty()) {
      return succeededFuture(List.of());
    }
    return READ.run(client, (Object) ids.toArray(String[]::new))
        .map(rows -> rows.stream().collect(Collectors.groupingBy(row -> row.getString("id"))))
        .map(byCart -> byCart.values().stream().map(CartRows::found).toList());
  }

  /** Fails if another transaction has created one of them, which can only have had other lines. */
  static Future<?> insert(SqlClient transaction, List<Cart> carts) {
    var columns = new ArrayColumns<>(carts);
    return carts.isEmpty()
        ? succeededFuture()
        : INSERT.run(
            transaction,
            columns.text(Cart::id),
            columns.longs(cart -> cart.expiresAt().toEpochMilli()),
            columns.longs(cart -> cart.ttl().toSeconds()),
            columns.text(cart -> cart.state().word()),
            columns.longs(Cart::buyer),
            columns.text(cart -> joined(cart, line -> line.key().counter())),
            columns.text(cart -> joined(cart, line -> line.key().id())),
            columns.text(cart -> joined(cart, CartLine::amount)));
  }

  static Future<?> update(SqlClient transaction, List<Cart> carts) {
    var columns = new ArrayColumns<>(carts);
    return carts.isEmpty()
        ? succeededFuture()
        : UPDATE.run(
            transaction,
            columns.text(Cart::id),
            columns.longs(cart -> cart.expiresAt().toEpochMilli()),
            columns.longs(cart -> cart.ttl().toSeconds()),
            columns.text(cart -> cart.state().word()));
  }

  private static String joined(Cart cart, Function<CartLine, Object> field) {
    return Joiner.on('\n').join(Lists.transform(cart.lines(), field::apply));
  }

  private static Found found(List<Row> lines) {
    Row first = lines.get(0);
    var cart =
        new Cart(
            first.getString("id"),
            lines.stream().map(CartRows::line).toList(),
            ExactResult.State.ofWord(first.getString("state")),
            first.getOffsetDateTime("expires_at").toInstant(),
            Duration.ofSeconds(first.getInteger("ttl_seconds")),
            first.getLong("buyer"));
    return new Found(
        cart.asOf(first.getOffsetDateTime("now").toInstant()),
        lines.stream().filter(row -> !row.getBoolean("deleted")).map(CartRows::line).toList());
  }

  private static CartLine line(Row row) {
    var key =
        new CounterKey(
            new Target(row.getInteger("type_id"), row.getString("target")),
            row.getInteger("counter"));
    return new CartLine(key, row.getString("type"), row.getString("name"), row.getLong("amount"));
  }
}

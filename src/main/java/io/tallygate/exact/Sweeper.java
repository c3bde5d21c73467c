package io.tallygate.exact;

import io.tallygate.decided.Account;
import io.tallygate.decided.GroupCommit;
import io.tallygate.model.Target;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.time.Duration;

/**
 * Ends holds that have run out, so that targets show it unprompted. No order waits for this: each
 * ends those of its own count first.
 */
public final class Sweeper {
  /** Deletes old reservations. */
  public static final Statement PURGE = Statement.load("exact/purge");

  private static final Statement FIND = Statement.load("exact/find_lapsed");
  private static final int HOLDS_PER_STEP = 1000;
  private static final Duration IDLE = Duration.ofSeconds(1);

  private final Database database;
  private final Teller teller;

  public Sweeper(GroupCommit.Backend backend) {
    this.database = backend.database();
    this.teller = new Teller(backend);
  }

  /** Does a little, and says how long to rest. */
  public Future<Duration> step() {
    return database
        .run(client -> FIND.list(client, Sweeper::order, HOLDS_PER_STEP))
        .compose(
            orders ->
                Future.join(orders.stream().map(teller::commit).toList())
                    .map(orders.isEmpty() ? IDLE : Duration.ZERO))
        .otherwise(IDLE);
  }

  private static Order order(Row row) {
    var account = new Account(new Target(row.getInteger(0), row.getString(1)), row.getInteger(2));
    return new Order(account, "", new Order.Show());
  }
}

package io.tallygate.features.exact;

import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.time.Duration;

/**
 * Ends holds that have run out, so that targets show it unprompted. No order waits for this: each
 * ends those of its own count first.
 */
final class HoldExpirer {

  private static final SqlStatement FIND = SqlStatement.load("features/exact/find_expired_holds");
  private static final int HOLDS_PER_STEP = 1000;
  private static final Duration IDLE = Duration.ofSeconds(1);

  private final Database database;
  private final ExactCounterService service;

  HoldExpirer(Database database, ExactCounterService service) {
    this.database = database;
    this.service = service;
  }

  /** Does a little, and says how long to rest. */
  Future<Duration> step() {
    return database
        .run(client -> FIND.list(client, HoldExpirer::order, HOLDS_PER_STEP))
        .compose(
            commands ->
                Future.join(commands.stream().map(service::commit).toList())
                    .map(commands.isEmpty() ? IDLE : Duration.ZERO))
        .otherwise(IDLE);
  }

  private static Command order(Row row) {
    var counterKey =
        new CounterKey(new Target(row.getInteger(0), row.getString(1)), row.getInteger(2));
    return new Command(counterKey, "", new Command.Show());
  }
}

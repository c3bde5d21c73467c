package io.tallygate.features.exact;

import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.model.Actor;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.time.Duration;

/**
 * Releases expired holds in the background, so that reads of a target show them as available.
 * Commands do not depend on this: each one first releases the expired holds of its own count.
 */
record HoldExpirer(Database database, ExactCounterService service) {
  private static final SqlStatement FIND = SqlStatement.load("features/exact/find_expired_holds");
  private static final int HOLDS_PER_STEP = 1000;
  private static final Duration IDLE_DELAY = Duration.ofSeconds(1);

  Future<Duration> step() {
    return database
        .list(FIND, HoldExpirer::command, HOLDS_PER_STEP)
        .compose(commands -> Future.join(commands.stream().map(service::commit).toList()))
        .map(done -> done.size() == 0 ? IDLE_DELAY : Duration.ZERO)
        .otherwise(IDLE_DELAY);
  }

  /** Any command under the lock releases expired holds, so one that changes nothing will do. */
  private static ExactCommand command(Row row) {
    var key = new CounterKey(TargetColumns.read(row), row.getInteger(2));
    return new ExactCommand(key, "", Actor.NONE, new ExactCommand.Show());
  }
}

package io.tallygate.counters.store;

import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;

/** The repair markers that a cache has yet to act on. With none, both ids are 0. */
public record InvalidationBacklog(long size, long firstId, long lastId) {
  private static final SqlStatement SURVEY =
      SqlStatement.load("counters/store/count_invalidations");

  public static Future<InvalidationBacklog> in(Database database) {
    return database
        .run(SURVEY::one)
        .map(row -> new InvalidationBacklog(row.getLong(0), row.getLong(1), row.getLong(2)));
  }

  public boolean hasNoneOf(InvalidationBacklog earlier) {
    return size == 0 || firstId > earlier.lastId;
  }
}

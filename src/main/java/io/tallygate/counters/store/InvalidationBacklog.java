package io.tallygate.counters.store;

import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;

/** The invalidations that the cache has yet to apply. If there are none, both ids are 0. */
public record InvalidationBacklog(long size, long firstId, long lastId) {
  private static final int BACKGROUND_LIMIT = 10_000;
  private static final SqlStatement COUNT = SqlStatement.load("counters/store/count_invalidations");

  public static Future<InvalidationBacklog> read(Database database) {
    return database
        .one(COUNT)
        .map(row -> new InvalidationBacklog(row.getLong(0), row.getLong(1), row.getLong(2)));
  }

  /** Whether every invalidation of the earlier backlog has been applied. */
  public boolean hasAppliedAllOf(InvalidationBacklog earlier) {
    return size == 0 || firstId > earlier.lastId;
  }

  /**
   * Whether background work may add more. It pauses early, so that it never causes the cache to be
   * abandoned.
   */
  public static Future<Boolean> hasRoom(Database database) {
    return read(database).map(waiting -> waiting.size() < BACKGROUND_LIMIT);
  }
}

package io.tallygate.store;

import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;

/** The repair markers that a cache has yet to act on. With none, both ids are 0. */
public record Unrepaired(long markers, long firstId, long lastId) {
  private static final Statement SURVEY = Statement.load("store/survey_repairs");

  public static Future<Unrepaired> in(Database database) {
    return database
        .run(SURVEY::one)
        .map(row -> new Unrepaired(row.getLong(0), row.getLong(1), row.getLong(2)));
  }

  public boolean hasNoneOf(Unrepaired earlier) {
    return markers == 0 || firstId > earlier.lastId;
  }
}

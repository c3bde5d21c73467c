package io.tallygate.counters.bloom;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.BloomFilter;
import io.tallygate.model.BloomHash;
import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.function.Consumer;

/**
 * Reads a target's members from PostgreSQL into a Bloom filter, a page at a time. It may miss a row
 * that changes meanwhile. That is safe, because such a change either is added to the filter in
 * Redis, or leaves an invalidation that discards the filter.
 */
record BloomFilterRowScanner(Database database) {
  private static final SqlStatement COUNT_MEMBERS =
      SqlStatement.load("counters/bloom/count_members");

  private static final SqlStatement USERS = SqlStatement.load("counters/bloom/read_users");
  private static final SqlStatement KEYS = SqlStatement.load("counters/bloom/read_keys");

  private static final int PAGE_SIZE = 5000;
  private static final int CURSOR_COLUMNS = 3;

  /** Counts the rows that {@link #fill} would read, and stops at the limit. */
  Future<Long> count(Target target, int limit) {
    return database.one(COUNT_MEMBERS, target.id(), limit).map(row -> row.getLong(0));
  }

  Future<BloomFilter> fill(Target target, BloomFilter filter) {
    Consumer<Row> addUser = row -> filter.add(BloomHash.of(row.getString(2)));
    Consumer<Row> addKey = row -> filter.add(key(row).bloomHash());
    return scan(USERS, addUser, -1, 0L, "", PAGE_SIZE, target.id())
        .compose(users -> scan(KEYS, addKey, -1, "", "", PAGE_SIZE, target.id()))
        .map(filter);
  }

  private static IdempotencyKey key(Row row) {
    return new IdempotencyKey(row.getInteger(0), row.getString(1), row.getString(2));
  }

  /** The columns of a page's last row become the first parameters of the next. */
  private Future<Void> scan(SqlStatement pages, Consumer<Row> add, Object... parameters) {
    return database
        .list(pages, row -> row, parameters)
        .compose(
            rows -> {
              rows.forEach(add);
              if (rows.size() < PAGE_SIZE) {
                return succeededFuture();
              }
              Object[] next = parameters.clone();
              for (int i = 0; i < CURSOR_COLUMNS; i++) {
                next[i] = rows.get(PAGE_SIZE - 1).getValue(i);
              }
              return scan(pages, add, next);
            });
  }
}

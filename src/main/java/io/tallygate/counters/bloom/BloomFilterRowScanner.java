package io.tallygate.counters.bloom;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.BloomFilter;
import io.tallygate.counters.cache.BloomFilterClient.Plan;
import io.tallygate.model.BloomHash;
import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Target;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads targets' members from PostgreSQL into Bloom filters, a page at a time. It may miss a row
 * that changes meanwhile. That is safe, because such a change either is added to the filter in
 * Redis, or leaves an invalidation that discards the filter.
 */
record BloomFilterRowScanner(Database database) {
  private static final SqlStatement COUNT_MEMBERS =
      SqlStatement.load("counters/bloom/count_members");
  private static final SqlStatement USERS = SqlStatement.load("counters/bloom/read_users");
  private static final SqlStatement KEYS = SqlStatement.load("counters/bloom/read_keys");
  private static final int PAGE_SIZE = 5000;

  record RowLimit(Target target, int rows) {}

  /** For each target, counts the rows that {@link #fill} would read, and stops at its limit. */
  Future<List<Integer>> count(List<RowLimit> limits) {
    var columns = new ArrayColumns<>(limits);
    return database.list(
        COUNT_MEMBERS,
        row -> row.getInteger(0),
        columns.text(limit -> limit.target().id()),
        columns.ints(RowLimit::rows));
  }

  /** Returns a filter for each plan. */
  Future<List<BloomFilter>> fill(List<Plan> plans) {
    var filters = new ArrayList<BloomFilter>();
    var pages = new ArrayList<Page>();
    for (Plan plan : plans) {
      var filter = new BloomFilter(plan.scale());
      Consumer<Row> addUser = row -> filter.add(BloomHash.of(row.getString(2)));
      Consumer<Row> addKey = row -> filter.add(key(row).bloomHash());
      filters.add(filter);
      pages.add(new Page(USERS, plan.target(), List.of(-1, 0L, ""), addUser));
      pages.add(new Page(KEYS, plan.target(), List.of(-1, "", ""), addKey));
    }
    return readFrom(pages).map(filters);
  }

  private static IdempotencyKey key(Row row) {
    return new IdempotencyKey(row.getInteger(0), row.getString(1), row.getString(2));
  }

  private Future<Void> readFrom(List<Page> pages) {
    return pages.isEmpty()
        ? succeededFuture()
        : database
            .pipeline(client -> Futures.forEach(pages, page -> page.read(client)))
            .compose(next -> readFrom(next.stream().flatMap(Optional::stream).toList()));
  }

  /** {@code after} is the last row of the page before. */
  private record Page(SqlStatement query, Target target, List<Object> after, Consumer<Row> add) {
    /** Returns the next page, if there may be one. */
    Future<Optional<Page>> read(SqlClient client) {
      return query
          .list(
              client, row -> row, after.get(0), after.get(1), after.get(2), PAGE_SIZE, target.id())
          .map(
              rows -> {
                rows.forEach(add);
                return rows.stream().skip(PAGE_SIZE - 1).findFirst().map(this::pageAfter);
              });
    }

    private Page pageAfter(Row last) {
      List<Object> cursor = List.of(last.getValue(0), last.getValue(1), last.getValue(2));
      return new Page(query, target, cursor, add);
    }
  }
}

package io.tallygate.sieve;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Sieve;
import io.tallygate.model.Identity;
import io.tallygate.model.Target;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.function.Consumer;

/**
 * Reads all the members of a target from PostgreSQL, a page at a time. A row that changes meanwhile
 * may be missed. Its change adds the member to the sieve, or leaves a marker that voids the sieve.
 */
final class Census {
  private static final Statement COUNT = Statement.load("sieve/count_members");
  private static final Statement USERS = Statement.load("sieve/read_users");
  private static final Statement KEYS = Statement.load("sieve/read_keys");
  private static final int PAGE = 5000;

  private final Database database;

  Census(Database database) {
    this.database = database;
  }

  /** Counts no further than the limit. */
  Future<Long> count(Target target, int limit) {
    return database.run(client -> COUNT.one(client, target.id(), limit)).map(row -> row.getLong(0));
  }

  Future<Sieve> fill(Target target, Sieve sieve) {
    Consumer<Row> addUser = row -> sieve.addUser(row.getString(2));
    Consumer<Row> addKey =
        row ->
            sieve.addKey(new Identity.Key(row.getInteger(0), row.getString(1), row.getString(2)));
    return walk(USERS, target, Tuple.of(-1, 0L, ""), addUser)
        .compose(users -> walk(KEYS, target, Tuple.of(-1, "", ""), addKey))
        .map(sieve);
  }

  private Future<Void> walk(Statement pages, Target target, Tuple after, Consumer<Row> add) {
    return database
        .run(
            client ->
                pages.list(
                    client,
                    row -> row,
                    target.id(),
                    after.getValue(0),
                    after.getValue(1),
                    after.getValue(2),
                    PAGE))
        .compose(
            rows -> {
              rows.forEach(add);
              return rows.size() < PAGE
                  ? succeededFuture()
                  : walk(pages, target, rows.get(PAGE - 1), add);
            });
  }
}

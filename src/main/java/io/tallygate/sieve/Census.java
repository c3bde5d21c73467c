package io.tallygate.sieve;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Sieve;
import io.tallygate.model.Identity;
import io.tallygate.model.Target;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.function.Consumer;

/**
 * Reads all that belongs in a sieve from PostgreSQL, a page at a time. A row that changes meanwhile
 * may be missed. Its change is added to the sieve in Redis, or leaves a marker that sees to it.
 */
final class Census {
  private static final Statement COUNT_MEMBERS = Statement.load("sieve/count_members");

  private static final Statement USERS = Statement.load("sieve/read_users");
  private static final Statement KEYS = Statement.load("sieve/read_keys");

  private static final int PAGE = 5000;
  private static final int CURSOR_COLUMNS = 3;

  private final Database database;

  Census(Database database) {
    this.database = database;
  }

  /** Counts the rows that a census would read, no further than the limit. */
  Future<Long> count(Target target, int limit) {
    return database
        .run(client -> COUNT_MEMBERS.one(client, target.id(), limit))
        .map(row -> row.getLong(0));
  }

  Future<Sieve> fill(Target target, Sieve sieve) {
    Consumer<Row> addUser = row -> sieve.addUser(row.getString(2));
    Consumer<Row> addKey =
        row ->
            sieve.addKey(new Identity.Key(row.getInteger(0), row.getString(1), row.getString(2)));
    return walk(USERS, addUser, -1, 0L, "", PAGE, target.id())
        .compose(users -> walk(KEYS, addKey, -1, "", "", PAGE, target.id()))
        .map(sieve);
  }

  /** The columns of a page's last row become the first parameters of the next. */
  private Future<Void> walk(Statement pages, Consumer<Row> add, Object... parameters) {
    return database
        .run(client -> pages.list(client, row -> row, parameters))
        .compose(
            rows -> {
              rows.forEach(add);
              if (rows.size() < PAGE) {
                return succeededFuture();
              }
              Object[] next = parameters.clone();
              for (int i = 0; i < CURSOR_COLUMNS; i++) {
                next[i] = rows.get(PAGE - 1).getValue(i);
              }
              return walk(pages, add, next);
            });
  }
}

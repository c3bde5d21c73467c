package io.tallygate.sieve;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Sieve;
import io.tallygate.cache.Sieves.Subject;
import io.tallygate.model.Identity;
import io.tallygate.model.Target;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.redis.Partition;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads all that belongs in a sieve from PostgreSQL, a page at a time. A row that changes meanwhile
 * may be missed. Its change is added to the sieve in Redis, or leaves a marker that sees to it.
 */
final class Census {
  private static final Statement COUNT_MEMBERS = Statement.load("sieve/count_members");
  private static final Statement COUNT_TARGETS = Statement.load("sieve/count_targets");
  private static final Statement USERS = Statement.load("sieve/read_users");
  private static final Statement KEYS = Statement.load("sieve/read_keys");
  private static final Statement TARGETS = Statement.load("sieve/read_targets");
  private static final Statement SPLIT_TARGETS = Statement.load("sieve/read_split_targets");
  private static final int PAGE = 5000;

  private final Database database;
  private final List<Partition> partitions;

  Census(Database database, List<Partition> partitions) {
    this.database = database;
    this.partitions = partitions;
  }

  /** Counts the rows that a census would read, no further than the limit. */
  Future<Long> count(Subject subject, int limit) {
    Target target = subject.target();
    return database
        .run(
            client ->
                target == null
                    ? COUNT_TARGETS.one(client, limit)
                    : COUNT_MEMBERS.one(client, target.id(), limit))
        .map(row -> row.getLong(0));
  }

  /** About how many of those rows go into the sieve. */
  long share(Subject subject, long rows) {
    return subject.target() == null ? rows / partitions.size() : rows;
  }

  Future<Sieve> fill(Subject subject, Sieve sieve) {
    Target target = subject.target();
    return (target == null ? addTargets(subject.partition(), sieve) : addMembers(target, sieve))
        .map(sieve);
  }

  private Future<Void> addMembers(Target target, Sieve sieve) {
    Consumer<Row> addUser = row -> sieve.addUser(row.getString(2));
    Consumer<Row> addKey =
        row ->
            sieve.addKey(new Identity.Key(row.getInteger(0), row.getString(1), row.getString(2)));
    return walk(USERS, 3, addUser, -1, 0L, "", PAGE, target.id())
        .compose(users -> walk(KEYS, 3, addKey, -1, "", "", PAGE, target.id()));
  }

  /** Layouts come first: a target that has lost its layout by then has its counts. */
  private Future<Void> addTargets(Partition partition, Sieve sieve) {
    Consumer<Row> add =
        row -> {
          var target = new Target(row.getInteger(2), row.getString(0));
          if (target.placeAmong(partitions).equals(partition)) {
            sieve.addTarget(target);
          }
        };
    return walk(SPLIT_TARGETS, 2, add, "", 0, PAGE)
        .compose(split -> walk(TARGETS, 2, add, "", 0, PAGE));
  }

  /**
   * The first {@code cursor} columns of a page's last row become the first parameters of the next.
   */
  private Future<Void> walk(Statement pages, int cursor, Consumer<Row> add, Object... parameters) {
    return database
        .run(client -> pages.list(client, row -> row, parameters))
        .compose(
            rows -> {
              rows.forEach(add);
              if (rows.size() < PAGE) {
                return succeededFuture();
              }
              Object[] next = parameters.clone();
              for (int i = 0; i < cursor; i++) {
                next[i] = rows.get(PAGE - 1).getValue(i);
              }
              return walk(pages, cursor, add, next);
            });
  }
}

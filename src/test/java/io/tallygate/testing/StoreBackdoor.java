package io.tallygate.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;

/**
 * Reads and changes a gateway's private tables and keys directly, so that tests need not know their
 * layout.
 */
public final class StoreBackdoor {
  /**
   * The name of the constraint that {@link #refuseBannedUsers} adds, which appears in PostgreSQL's
   * errors.
   */
  public static final String BAN = "no_banned_users";

  private StoreBackdoor() {}

  /** Makes PostgreSQL refuse the reactions of every user whose id starts with "banned". */
  public static void refuseBannedUsers(Sql sql) {
    sql.run(
        "ALTER TABLE tallygate.reaction_rows ADD CONSTRAINT %s CHECK (user_id !~ '^banned') NOT VALID"
            .formatted(BAN));
  }

  public static void acceptBannedUsers(Sql sql) {
    sql.run("ALTER TABLE tallygate.reaction_rows DROP CONSTRAINT IF EXISTS " + BAN);
  }

  /** Makes the target's stored counts wrong: adds to each, without adding reaction rows. */
  public static void skewCounts(Sql sql, String id, long by) {
    sql.run("UPDATE tallygate.count_rows SET value = value + ? WHERE target = ?", by, id);
  }

  public static void copyCounts(Sql sql, String id, String newId) {
    sql.run(
        "INSERT INTO tallygate.count_rows (value, type, counter, target) SELECT value, type, counter, ? FROM tallygate.count_rows WHERE target = ?",
        newId,
        id);
  }

  public static void deleteCounts(Sql sql, String id) {
    sql.run("DELETE FROM tallygate.count_rows WHERE target = ?", id);
  }

  /** Returns how many rows record increments that had no idempotency key. */
  public static long serialRows(Sql sql) {
    return sql.number("SELECT count(*) FROM tallygate.addition_serials");
  }

  /** Returns the Redis keys of the targets whose ids end like this pattern. */
  public static List<String> cachedKeys(RedisCommands redis, String idPattern) {
    return redis.list("KEYS", keyPattern(idPattern));
  }

  public static String keyPattern(String idPattern) {
    return "tallygate:*}:[td]:*:" + idPattern;
  }

  /** Removes a target from the cache if it has a TTL, which is when Redis itself may evict it. */
  public static void evict(RedisCommands redis, String id) {
    var script = "return redis.call('PTTL', KEYS[1]) > 0 and redis.call('UNLINK', KEYS[1]) or 0";
    cachedKeys(redis, id).forEach(key -> redis.text("EVAL", script, 1, key));
  }

  /** Waits until every invalidation has been applied to the cache. */
  public static void awaitInvalidations(Sql sql) {
    Waiting.until(
        "no invalidation is left",
        Duration.ofSeconds(10),
        () -> sql.number("SELECT count(*) FROM tallygate.repair_markers") == 0);
  }

  /** Makes a target's reservations expire earlier. */
  public static void ageReservations(Sql sql, String id, Duration by) {
    sql.run(
        "UPDATE tallygate.reservations SET expires_at = timezone('UTC', timezone('UTC', expires_at) - ? * interval '1 second') WHERE target = ?",
        by.toSeconds(),
        id);
  }

  /** Records that the nightly reconcile of this day has just ended. */
  public static void endNightlyReconcile(Sql sql, LocalDate day) {
    sql.run(
        """
        INSERT INTO tallygate.jobs (kind, occasion, state, progress, ended_at)
        VALUES ('reconcile', ?, 'done', '{"checked": 0, "repaired": 0}', now())
        """,
        "reconcile " + day);
  }

  /** Holds up every write of a count until the lock is released. */
  public static Lock blockWrites(Sql sql) throws SQLException {
    return lockCounts(sql, "EXCLUSIVE");
  }

  /** Holds up every read and write of a count until the lock is released. */
  public static Lock blockReads(Sql sql) throws SQLException {
    return lockCounts(sql, "ACCESS EXCLUSIVE");
  }

  private static Lock lockCounts(Sql sql, String mode) throws SQLException {
    var connection = sql.connect();
    connection.setAutoCommit(false);
    try (var statement = connection.createStatement()) {
      statement.execute("LOCK TABLE tallygate.counts IN " + mode + " MODE");
    }
    return new Lock(sql, connection);
  }

  /** A lock that a connection of the test holds. */
  public record Lock(Sql sql, Connection holder) implements AutoCloseable {
    /** Returns once a gateway is waiting for the lock. */
    public void awaitWaiter() {
      var waiters =
          """
          SELECT count(*) FROM pg_stat_activity
          WHERE datname = current_database() AND wait_event = 'relation'
          """;
      Waiting.until(
          "a gateway waits for the lock", Duration.ofSeconds(10), () -> sql.number(waiters) > 0);
    }

    @Override
    public void close() throws SQLException {
      holder.close();
    }
  }
}

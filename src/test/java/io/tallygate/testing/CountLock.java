package io.tallygate.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A transaction that holds locks on stored counts, to stop a drain at a chosen step. */
public final class CountLock implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final String WAITERS =
      """
      SELECT count(*) FROM pg_locks
      WHERE waitstart < now() - interval '150 ms' AND ?::integer = ANY (pg_blocking_pids(pid))
      """;

  private final Sql sql;
  private final Connection connection;
  private final long backend;

  public CountLock(Sql sql) throws SQLException {
    this.sql = sql;
    this.connection = sql.connect();
    connection.setAutoCommit(false);
    this.backend = number("SELECT pg_backend_pid()");
  }

  /** Blocks whoever changes this target's counts. */
  public void lockRows(String target) throws SQLException {
    number("SELECT value FROM tallygate.count_rows WHERE target = ? FOR UPDATE", target);
  }

  /** Waits for the transactions that have touched any count, then blocks even readers. */
  public void lockTable() throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute("LOCK TABLE tallygate.counts IN ACCESS EXCLUSIVE MODE");
    }
  }

  /** Reads a count inside this transaction, which its own locks do not block. */
  public long count(String target, String counter) throws SQLException {
    var query = "SELECT coalesce(sum(value), 0) FROM tallygate.counts WHERE id = ? AND counter = ?";
    return number(query, target, counter);
  }

  /**
   * Waits until this many transactions have been blocked by this one for 150 ms. A shorter wait may
   * not last: a drain that assumed its taps were their users' first gives up after 50 ms, and
   * starts again.
   */
  public void awaitWaiters(int count) {
    Waiting.until(
        count + " wait for the lock", TIMEOUT, () -> sql.number(WAITERS, backend) >= count);
  }

  public void release() throws SQLException {
    connection.rollback();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private long number(String query, String... parameters) throws SQLException {
    try (var statement = connection.prepareStatement(query)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      try (var rows = statement.executeQuery()) {
        rows.next();
        return rows.getLong(1);
      }
    }
  }
}

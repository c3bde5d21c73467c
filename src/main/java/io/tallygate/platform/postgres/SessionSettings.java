package io.tallygate.platform.postgres;

/** The SQL that applies our settings, to a session of our own or to one transaction. */
final class SessionSettings {
  private static final String FLUSH = SqlStatement.text("platform/postgres/flush_commits");
  private static final String ALL = SqlStatement.text("platform/postgres/session") + FLUSH;
  static final String READ_COMMITTED = SqlStatement.text("platform/postgres/read_committed");

  static final String FOR_SESSION = forSession(ALL);
  static final String FOR_TRANSACTION = forTransaction(ALL);

  /** Migrations may take long and scan tables, so they get no timeouts or planner settings. */
  static final String FOR_MIGRATING_SESSION = forSession(FLUSH);

  static final String FOR_MIGRATING_TRANSACTION = forTransaction(FLUSH);

  private SessionSettings() {}

  private static String forSession(String sql) {
    return sql.replace(":local", "false");
  }

  /** A bound parameter would need a prepared statement, and so a round trip per transaction. */
  private static String forTransaction(String sql) {
    return READ_COMMITTED + sql.replace(":local", "true");
  }
}

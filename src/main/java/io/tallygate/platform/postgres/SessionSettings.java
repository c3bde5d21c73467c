package io.tallygate.platform.postgres;

import io.tallygate.platform.JarResource;

/** The SQL that applies our settings, to a session of our own or to one transaction. */
final class SessionSettings {
  private static final String FLUSH = JarResource.text("sql/platform/postgres/flush_commits.sql");
  private static final String ALL = JarResource.text("sql/platform/postgres/session.sql") + FLUSH;
  private static final String ISOLATE =
      JarResource.text("sql/platform/postgres/read_committed.sql");

  static final String FOR_SESSION = forSession(ALL);
  static final String FOR_TRANSACTION = forTransaction(ALL);

  /**
   * Migrations may take long and scan whole tables, so they get no timeouts or planner settings.
   */
  static final String FOR_MIGRATING_SESSION = forSession(FLUSH);

  static final String FOR_MIGRATING_TRANSACTION = forTransaction(FLUSH);

  private SessionSettings() {}

  private static String forSession(String sql) {
    return sql.replace(":local", "false");
  }

  /** A real parameter would need a prepared statement, and so a round trip in each transaction. */
  private static String forTransaction(String sql) {
    return ISOLATE + sql.replace(":local", "true");
  }
}

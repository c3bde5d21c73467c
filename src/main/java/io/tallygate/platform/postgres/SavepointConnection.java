package io.tallygate.platform.postgres;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a connection whose transaction must stay open. A commit becomes a savepoint, a rollback
 * returns to the latest savepoint, and closing does nothing.
 */
final class SavepointConnection implements InvocationHandler {
  private final Connection connection;
  private Savepoint committed;

  private SavepointConnection(Connection connection) throws SQLException {
    this.connection = connection;
    this.committed = connection.setSavepoint();
  }

  static Connection within(Connection transaction) throws SQLException {
    return Reflection.newProxy(Connection.class, new SavepointConnection(transaction));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    switch (method.getName()) {
      case "commit" -> {
        connection.releaseSavepoint(committed);
        committed = connection.setSavepoint();
      }
      case "rollback" ->
          connection.rollback(arguments == null ? committed : (Savepoint) arguments[0]);
      case "setAutoCommit", "close" -> {}
      default -> {
        try {
          return method.invoke(connection, arguments);
        } catch (InvocationTargetException e) {
          throw e.getTargetException();
        }
      }
    }
    return null;
  }
}

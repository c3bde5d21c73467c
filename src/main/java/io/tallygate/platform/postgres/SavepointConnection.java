package io.tallygate.platform.postgres;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/**
 * Lends a connection whose transaction must stay open. The borrower's commits become savepoints,
 * its rollbacks return to the latest one, and it cannot close the connection.
 */
final class SavepointConnection implements InvocationHandler {
  private final Connection connection;
  private Savepoint committed;

  private SavepointConnection(Connection connection) throws SQLException {
    this.connection = connection;
    this.committed = connection.setSavepoint();
  }

  static Connection within(Connection transaction) throws SQLException {
    return (Connection)
        Proxy.newProxyInstance(
            SavepointConnection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            new SavepointConnection(transaction));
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

package io.tallygate.counters.store;

import io.tallygate.model.Target;
import io.vertx.sqlclient.Row;

/** A statement that returns targets starts each row with the type and the id. */
public final class TargetColumns {
  private TargetColumns() {}

  public static Target read(Row row) {
    return new Target(row.getInteger(0), row.getString(1));
  }
}

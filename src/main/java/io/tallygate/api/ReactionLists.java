package io.tallygate.api;

import io.tallygate.model.Counter;
import io.tallygate.platform.postgres.ReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.function.Function;

/**
 * Reads lists of reactions from PostgreSQL, so they lag by the drain. A page starts from the last
 * entry of the one before, and so costs the same however deep it is. Each event loop has its own.
 */
public final class ReactionLists {
  private static final SqlStatement REACTORS = SqlStatement.load("api/reactors");
  private static final SqlStatement REACTED_TO = SqlStatement.load("api/reacted_to");

  private final ReadQueue reads;

  public ReactionLists(ReadQueue reads) {
    this.reads = reads;
  }

  /**
   * An entry, which is also a place in its list.
   *
   * @param at in microseconds since 1970
   * @param id a user's in a list of reactors, and otherwise a target's
   */
  public record Listed(long at, String id) {
    public static final Listed TOP = new Listed(Long.MAX_VALUE, "");
  }

  public Future<List<Listed>> reactors(String target, Counter counter, Listed after, int limit) {
    return page(REACTORS, target, counter, after, limit);
  }

  public Future<List<Listed>> reactedToBy(String user, Counter counter, Listed after, int limit) {
    return page(REACTED_TO, user, counter, after, limit);
  }

  private Future<List<Listed>> page(
      SqlStatement list, String owner, Counter counter, Listed after, int limit) {
    Function<Row, Listed> entry = row -> new Listed(row.getLong(0), row.getString(1));
    return reads.run(
        client -> list.list(client, entry, owner, counter.id(), after.at(), after.id(), limit));
  }
}

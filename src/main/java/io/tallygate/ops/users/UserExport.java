package io.tallygate.ops.users;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Target;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Streams all that is stored of one user as JSON Lines, a page at a time. Each query's columns are
 * the fields of its lines, apart from the first, which is its cursor.
 */
final class UserExport implements Response.Chunks {
  private static final int PAGE_SIZE = 1000;
  private static final String[] START = {};
  private static final SqlStatement COUNTS = load("counts");
  private static final List<SqlStatement> PARTS =
      List.of(
          COUNTS,
          load("reactions"),
          load("comments"),
          load("keys"),
          load("events"),
          load("targets"));

  private final ReplicaReadQueue reads;
  private final Target own;
  private Buffer waiting;
  private int part;
  private String[] after = START;

  private record UserJson(String kind, String user, boolean banned) {}

  /** {@code own} is the user's target in the user type. */
  UserExport(ReplicaReadQueue reads, Target own, boolean banned) {
    this.reads = reads;
    this.own = own;
    this.waiting = append(Buffer.buffer(), new UserJson("user", own.id(), banned));
  }

  private static SqlStatement load(String part) {
    return SqlStatement.load("ops/users/export_" + part);
  }

  @Override
  public Future<Buffer> next() {
    if (waiting.length() > 0 || part == PARTS.size()) {
      Buffer chunk = waiting;
      waiting = Buffer.buffer();
      return succeededFuture(chunk);
    }
    SqlStatement query = PARTS.get(part);
    Object[] parameters =
        query.equals(COUNTS)
            ? new Object[] {own.id(), after, PAGE_SIZE, own.type()}
            : new Object[] {own.id(), after, PAGE_SIZE};
    return reads.run(client -> query.list(client, row -> row, parameters)).compose(this::take);
  }

  private Future<Buffer> take(List<Row> page) {
    page.forEach(row -> append(waiting, fieldsOf(row)));
    after = page.isEmpty() ? START : page.get(page.size() - 1).getArrayOfStrings(0);
    part += page.isEmpty() ? 1 : 0;
    return next();
  }

  private static Map<String, @Nullable Object> fieldsOf(Row row) {
    var fields = new LinkedHashMap<String, @Nullable Object>();
    for (int column = 1; column < row.size(); column++) {
      Object value = row.getValue(column);
      fields.put(
          row.getColumnName(column),
          value instanceof OffsetDateTime time ? time.toInstant() : value);
    }
    return fields;
  }

  private static Buffer append(Buffer lines, Object line) {
    return lines.appendBytes(Response.toJson(line)).appendString("\n");
  }
}

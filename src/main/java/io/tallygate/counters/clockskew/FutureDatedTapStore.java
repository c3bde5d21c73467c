package io.tallygate.counters.clockskew;

import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;

/** PostgreSQL's record of the taps that were dated ahead, and of when each was first received. */
public final class FutureDatedTapStore {

  /** Deletes those that are too old to be retried. */
  public static final SqlStatement PURGE = SqlStatement.load("counters/clockskew/purge_taps");

  /**
   * A tap that is dated further ahead than this is early. No other is ever stored with its date.
   */
  public static final Duration TOLERANCE = Duration.ofSeconds(1);

  private static final SqlStatement READ = SqlStatement.load("counters/clockskew/read_taps");
  private static final SqlStatement INSERT = SqlStatement.load("counters/clockskew/insert_taps");
  private static final SqlStatement READ_DUE =
      SqlStatement.load("counters/clockskew/read_upcoming_taps");

  private FutureDatedTapStore() {}

  /**
   * A tap with the date that its caller gave it.
   *
   * @param slot a fingerprint of the user, the target and the group
   */
  public record DatedTap(UUID slot, long datedAt, int choice, long receivedAt) {

    public boolean isEarly() {
      return lead() > Micros.of(TOLERANCE);
    }

    /** How far ahead it was dated, in microseconds. */
    public long lead() {
      return datedAt - receivedAt;
    }

    public boolean isRetryOf(DatedTap other) {
      return datedAt == other.datedAt && choice == other.choice;
    }

    /** Whether it wins by the callers' own dates. */
    public boolean beats(DatedTap other) {
      return new Reaction(0, choice, datedAt).beats(new Reaction(0, other.choice, other.datedAt));
    }
  }

  /**
   * What bears on one tap.
   *
   * @param erasedAt when its user was erased, or 0
   * @param early the early taps in its slot that are dated the same or later
   */
  public record Known(long erasedAt, List<DatedTap> early) {}

  /**
   * The slots that have an early tap dated within some span, and the time of the latest erasure.
   */
  public record Due(List<UUID> slots, long latestErasure) {}

  /** The users are those of the taps, in the same order, and so is the result. */
  public static Future<List<Known>> read(
      SqlClient client, List<DatedTap> taps, List<String> users) {
    return READ.run(
            client,
            slots(taps),
            new ArrayColumns<>(taps).longs(DatedTap::datedAt),
            users.toArray(String[]::new))
        .map(rows -> known(taps, rows));
  }

  private static List<Known> known(List<DatedTap> taps, RowSet<Row> rows) {
    var known = new TreeMap<Integer, Known>();
    for (Row row : rows) {
      int position = row.getInteger(0) - 1;
      Known found =
          known.computeIfAbsent(
              position,
              first ->
                  new Known(Objects.requireNonNullElse(row.getLong(1), 0L), new ArrayList<>()));
      if (row.getLong(2) != null) {
        found
            .early()
            .add(
                new DatedTap(
                    taps.get(position).slot(), row.getLong(2), row.getInteger(3), row.getLong(4)));
      }
    }
    return List.copyOf(known.values());
  }

  /** A tap that is on record keeps its first time of receipt. */
  public static Future<?> insert(SqlClient client, List<DatedTap> taps) {
    var columns = new ArrayColumns<>(taps);
    return INSERT.run(
        client,
        slots(taps),
        columns.longs(DatedTap::datedAt),
        columns.ints(DatedTap::choice),
        columns.longs(DatedTap::receivedAt));
  }

  public static Future<Due> due(SqlClient client, long from, long to, int limit) {
    return READ_DUE
        .one(client, from, to, limit)
        .map(row -> new Due(List.of(row.getArrayOfUUIDs(0)), row.getLong(1)));
  }

  private static UUID[] slots(List<DatedTap> taps) {
    return taps.stream().map(DatedTap::slot).toArray(UUID[]::new);
  }
}

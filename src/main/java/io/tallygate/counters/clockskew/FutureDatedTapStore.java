package io.tallygate.counters.clockskew;

import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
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

/** Records in PostgreSQL each future-dated tap, and when it was first received. */
public final class FutureDatedTapStore {

  /** Deletes the taps that are too old to be retried. */
  public static final SqlStatement PURGE = SqlStatement.load("counters/clockskew/purge_taps");

  /** A tap dated further ahead than this is future-dated, and is never stored with its date. */
  public static final Duration TOLERANCE = Duration.ofSeconds(1);

  private static final SqlStatement READ = SqlStatement.load("counters/clockskew/read_taps");
  private static final SqlStatement INSERT = SqlStatement.load("counters/clockskew/insert_taps");
  private static final SqlStatement READ_UPCOMING =
      SqlStatement.load("counters/clockskew/read_upcoming_taps");

  private FutureDatedTapStore() {}

  /**
   * A tap with the date that its caller gave it.
   *
   * @param slot a fingerprint of the user, the target and the group
   */
  public record DatedTap(UUID slot, long datedAt, int choice, long receivedAt) {

    public boolean isFutureDated() {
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
   * What PostgreSQL knows that can change one tap's time.
   *
   * @param erasedAt when its user was erased, or 0
   * @param futureDated the future-dated taps in its slot that are dated the same or later
   */
  public record History(long erasedAt, List<DatedTap> futureDated) {}

  /** The slots with a future-dated tap in some span, and the time of the latest erasure. */
  public record Upcoming(List<UUID> slots, long latestErasure) {}

  /** Returns a history for each tap. The users are those of the taps, in the same order. */
  public static Future<List<History>> read(
      SqlClient client, List<DatedTap> taps, List<String> users) {
    Long[] dates = new ArrayColumns<>(taps).longs(DatedTap::datedAt);
    return READ.run(client, slots(taps), dates, users.toArray(String[]::new))
        .map(rows -> histories(taps, rows));
  }

  private static List<History> histories(List<DatedTap> taps, RowSet<Row> rows) {
    var histories = new TreeMap<Integer, History>();
    for (Row row : rows) {
      int position = row.getInteger(0) - 1;
      long erasedAt = Objects.requireNonNullElse(row.getLong(1), 0L);
      History found =
          histories.computeIfAbsent(position, first -> new History(erasedAt, new ArrayList<>()));
      if (row.getLong(2) != null) {
        UUID slot = taps.get(position).slot();
        var tap = new DatedTap(slot, row.getLong(2), row.getInteger(3), row.getLong(4));
        found.futureDated().add(tap);
      }
    }
    return List.copyOf(histories.values());
  }

  /** A tap that is already recorded keeps the time when it was first received. */
  public static Future<?> insert(SqlClient client, List<DatedTap> taps) {
    var columns = new ArrayColumns<>(taps);
    return INSERT.run(
        client,
        slots(taps),
        columns.longs(DatedTap::datedAt),
        columns.ints(DatedTap::choice),
        columns.longs(DatedTap::receivedAt));
  }

  public static Future<Upcoming> upcoming(Database database, long from, long to, int limit) {
    return database
        .one(READ_UPCOMING, from, to, limit)
        .map(row -> new Upcoming(List.of(row.getArrayOfUUIDs(0)), row.getLong(1)));
  }

  private static UUID[] slots(List<DatedTap> taps) {
    return taps.stream().map(DatedTap::slot).toArray(UUID[]::new);
  }
}

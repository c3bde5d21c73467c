package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Reaction;
import io.tallygate.model.Target;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The taps of one transaction, folded into one write for each user, target and group. */
final class ReactionRows {
  private static final SqlStatement GIVE_WAY =
      SqlStatement.load("counters/store/shorten_lock_timeout");
  private static final SqlStatement INSERT = SqlStatement.load("counters/store/insert_reactions");
  private static final SqlStatement CLAIM = SqlStatement.load("counters/store/claim_reactions");
  private static final SqlStatement UPDATE = SqlStatement.load("counters/store/update_reactions");

  private final SortedMap<Key, Slot> slots = new TreeMap<>();

  private final Set<Integer> trending;
  private final List<CountDelta> undoneGains = new ArrayList<>();

  /** The reactions of the given counters count in trending. */
  ReactionRows(Set<Integer> trending) {
    this.trending = trending;
  }

  private record Key(String user, String target, int group) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      int order = user.compareTo(other.user);
      order = order != 0 ? order : target.compareTo(other.target);
      return order != 0 ? order : Integer.compare(group, other.group);
    }
  }

  /** One row, and the taps on it in the order of their arrival. */
  private final class Slot {
    final Key key;
    final List<PendingChange<ReactionChange>> taps = new ArrayList<>(1);
    final boolean guessedAbsent;
    Reaction winner;
    long place;
    boolean inTrending;

    Slot(Key key, ReactionChange first, boolean guessedAbsent) {
      this.guessedAbsent = guessedAbsent;
      this.key = key;
      this.winner = first.reaction();
    }

    /** Judges the taps against a row, or against none. */
    void fold(@Nullable Reaction stored, long storedPlace, boolean storedInTrending) {
      inTrending = storedInTrending;
      Reaction standing = stored;
      place = storedPlace;
      for (PendingChange<ReactionChange> tap : taps) {
        Reaction tapped = tap.change().reaction();
        WriteStatus status = tapped.statusAgainst(standing);
        tap.setResult(WriteResult.of(status, standing));
        if (status == WriteStatus.CHANGED) {
          place = tapped.version();
          inTrending = trending.contains(tapped.choice());
        }
        standing = tapped.beats(standing) ? tapped : standing;
      }
      winner = requireNonNull(standing);
    }
  }

  PendingChange<ReactionChange> add(ReactionChange tap, boolean guessedFirst) {
    var pending = new PendingChange<>(tap);
    var key = new Key(tap.user(), tap.target().id(), tap.group());
    slots.computeIfAbsent(key, absent -> new Slot(key, tap, guessedFirst)).taps.add(pending);
    return pending;
  }

  /** Most rows are new, so all are written as if they were, and the rest are judged again. */
  Future<?> write(SqlClient transaction) {
    var absent = new ArrayList<Slot>();
    var others = new ArrayList<Slot>();
    for (Slot slot : slots.values()) {
      slot.fold(null, 0, false);
      (slot.guessedAbsent ? absent : others).add(slot);
    }
    Future<?> inserted =
        absent.isEmpty()
            ? succeededFuture()
            : GIVE_WAY.run(transaction).compose(set -> send(INSERT, transaction, absent));
    return inserted
        .compose(done -> send(CLAIM, transaction, others))
        .compose(existing -> send(UPDATE, transaction, outdated(existing)));
  }

  /**
   * For each stored reaction that was replaced, what takes its gain back at the time that it was
   * made.
   */
  List<CountDelta> undoneGains() {
    return undoneGains;
  }

  private List<Slot> outdated(Iterable<Row> existing) {
    var outdated = new ArrayList<Slot>();
    for (Row row : existing) {
      var key = new Key(row.getString(0), row.getString(1), row.getInteger(2));
      var stored = new Reaction(key.group(), row.getInteger(3), row.getLong(4));
      Slot slot = requireNonNull(slots.get(key));
      slot.fold(stored, row.getLong(5), row.getBoolean(6));
      if (row.getBoolean(6) && slot.winner.choice() != stored.choice()) {
        Target target = slot.taps.get(0).change().target();
        undoneGains.add(new CountDelta(target, stored.choice(), key.user(), -1, row.getLong(5)));
      }
      if (!slot.winner.equals(stored)) {
        outdated.add(slot);
      }
    }
    return outdated;
  }

  private static Future<? extends Iterable<Row>> send(
      SqlStatement statement, SqlClient transaction, Collection<Slot> slots) {
    if (slots.isEmpty()) {
      return succeededFuture(List.of());
    }
    var columns = new ArrayColumns<>(slots);
    return statement.run(
        transaction,
        columns.text(slot -> slot.key.user()),
        columns.text(slot -> slot.key.target()),
        columns.ints(slot -> slot.key.group()),
        columns.ints(slot -> slot.winner.choice()),
        columns.longs(slot -> slot.winner.version()),
        columns.longs(slot -> slot.place),
        slots.stream().map(slot -> slot.inTrending).toArray(Boolean[]::new));
  }
}

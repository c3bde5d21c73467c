package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stores the taps of one transaction, with one write for each user, target and group. */
final class ReactionRows {
  private static final SqlStatement SHORTEN_LOCK_TIMEOUT =
      SqlStatement.load("counters/store/shorten_lock_timeout");
  private static final SqlStatement RESTORE_LOCK_TIMEOUT =
      SqlStatement.load("counters/store/restore_lock_timeout");
  private static final SqlStatement INSERT = SqlStatement.load("counters/store/insert_reactions");
  private static final SqlStatement CLAIM = SqlStatement.load("counters/store/claim_reactions");
  private static final SqlStatement UPDATE = SqlStatement.load("counters/store/update_reactions");

  private final SortedMap<Key, RowWrite> writes = new TreeMap<>();

  private final ChangeListeners listeners;
  private final boolean importing;
  private final List<CountDelta> undoneInTrending = new ArrayList<>();
  private final List<CountDelta> undoneInHistory = new ArrayList<>();

  ReactionRows(ChangeListeners listeners, boolean importing) {
    this.listeners = listeners;
    this.importing = importing;
  }

  /** A row as it was found. */
  private record Stored(
      Reaction reaction, long listedAt, boolean inTrending, boolean importedFlag) {
    /** Version 0.1 did not mark what it imported, but no live tap is this old. */
    private static final long BEFORE_ANY_TAP = Micros.of(Instant.parse("1990-01-01T00:00:00Z"));

    boolean isImported() {
      return reaction.choice() != Reaction.NONE && (importedFlag || listedAt < BEFORE_ANY_TAP);
    }

    /** A live repeat of an imported reaction raises its version, and nothing else. */
    boolean hasLiveTap() {
      return !isImported() || reaction.version() > Math.max(listedAt, BEFORE_ANY_TAP);
    }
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
  private final class RowWrite {
    final Key key;
    final List<ChangeInTransaction<ReactionChange>> taps = new ArrayList<>(1);
    final boolean guessedAbsent;
    Reaction winner;
    long listedAt;
    boolean inTrending;

    RowWrite(Key key, ReactionChange first, boolean guessedAbsent) {
      this.guessedAbsent = guessedAbsent;
      this.key = key;
      this.winner = first.reaction();
    }

    /** Applies the taps to the stored row, or to none, and gives each tap its result. */
    void applyTaps(@Nullable Stored stored) {
      Reaction current = stored == null ? null : stored.reaction();
      listedAt = stored == null ? 0 : stored.listedAt();
      inTrending = stored != null && stored.inTrending();
      boolean mayWin = !importing || stored == null || !stored.hasLiveTap();
      boolean mendsTime = importing && stored != null && stored.isImported();
      for (ChangeInTransaction<ReactionChange> tap : taps) {
        Reaction tapped = tap.change().reaction();
        ChangeStatus status = tapped.statusAgainst(current);
        status = status == ChangeStatus.CHANGED && !mayWin ? ChangeStatus.SUPERSEDED : status;
        tap.setResult(ChangeResult.of(status, current));
        current = mayWin && tapped.beats(current) ? tapped : requireNonNull(current);
        if (status == ChangeStatus.CHANGED) {
          listedAt = tapped.version();
          inTrending = listeners.trending().counters().contains(tapped.choice());
        } else if (status == ChangeStatus.UNCHANGED && mendsTime && !tapped.beats(current)) {
          listedAt = Math.max(listedAt, tapped.version());
        }
      }
      winner = requireNonNull(current);
    }
  }

  ChangeInTransaction<ReactionChange> add(ReactionChange tap, boolean guessedFirst) {
    var pending = new ChangeInTransaction<>(tap);
    var key = new Key(tap.user(), tap.target().id(), tap.group());
    writes.computeIfAbsent(key, absent -> new RowWrite(key, tap, guessedFirst)).taps.add(pending);
    return pending;
  }

  /** Most rows are new, so all are written as if they were. Those that exist are then redone. */
  Future<?> write(SqlClient transaction) {
    var absent = new ArrayList<RowWrite>();
    var others = new ArrayList<RowWrite>();
    for (RowWrite write : writes.values()) {
      write.applyTaps(null);
      (write.guessedAbsent ? absent : others).add(write);
    }
    Future<?> inserted =
        absent.isEmpty()
            ? succeededFuture()
            : SHORTEN_LOCK_TIMEOUT
                .run(transaction)
                .compose(set -> send(INSERT, transaction, absent));
    return inserted
        .compose(done -> send(CLAIM, transaction, others))
        .compose(existing -> send(UPDATE, transaction, outdated(existing)))
        .compose(
            done ->
                absent.isEmpty()
                    ? succeededFuture()
                    : RESTORE_LOCK_TIMEOUT.runOnCitus(transaction).mapEmpty());
  }

  /** Takes back the gains of the reactions that were replaced, dated as those gains were. */
  Future<?> takeBackGains(SqlClient transaction) {
    return listeners.notifyOfGains(transaction, undoneInTrending, undoneInHistory);
  }

  private List<RowWrite> outdated(Iterable<Row> existing) {
    var outdated = new ArrayList<RowWrite>();
    for (Row row : existing) {
      var key = new Key(row.getString(0), row.getString(1), row.getInteger(2));
      var reaction = new Reaction(key.group(), row.getInteger(3), row.getLong(4));
      var stored = new Stored(reaction, row.getLong(5), row.getBoolean(6), row.getBoolean(7));
      RowWrite write = requireNonNull(writes.get(key));
      write.applyTaps(stored);
      boolean inHistory = row.getBoolean(8);
      if ((stored.inTrending() || inHistory) && write.winner.choice() != reaction.choice()) {
        Target target = write.taps.get(0).change().target();
        var undone = new CountDelta(target, reaction.choice(), key.user(), -1, stored.listedAt());
        if (stored.inTrending()) {
          undoneInTrending.add(undone);
        }
        if (inHistory) {
          undoneInHistory.add(undone);
        }
      }
      if (!write.winner.equals(reaction) || write.listedAt != stored.listedAt()) {
        outdated.add(write);
      }
    }
    return outdated;
  }

  private Future<? extends Iterable<Row>> send(
      SqlStatement statement, SqlClient transaction, Collection<RowWrite> writes) {
    if (writes.isEmpty()) {
      return succeededFuture(List.of());
    }
    var columns = new ArrayColumns<>(writes);
    return statement.run(
        transaction,
        columns.text(write -> write.key.user()),
        columns.text(write -> write.key.target()),
        columns.ints(write -> write.key.group()),
        columns.ints(write -> write.winner.choice()),
        columns.longs(write -> write.winner.version()),
        columns.longs(write -> write.listedAt),
        writes.stream().map(write -> write.inTrending).toArray(Boolean[]::new),
        importing,
        listeners.history().toArray());
  }
}

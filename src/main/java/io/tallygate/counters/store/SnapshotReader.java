package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.model.Count;
import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Reaction;
import io.tallygate.model.ReactionsAndKeys;
import io.tallygate.model.ShardLayout;
import io.tallygate.model.SnapshotQuery;
import io.tallygate.model.SnapshotQuery.Scope;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.CitusWorkers;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.postgres.TwoPhaseCommits;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the counts and members of many targets from PostgreSQL with a few statements. */
public final class SnapshotReader {
  private static final SqlStatement COUNTS = SqlStatement.load("counters/store/read_counts");
  private static final SqlStatement USERS = SqlStatement.load("counters/store/read_users");
  private static final SqlStatement KEYS = SqlStatement.load("counters/store/read_keys");
  private static final SqlStatement ALL_USERS = SqlStatement.load("counters/store/read_all_users");
  private static final SqlStatement ALL_KEYS = SqlStatement.load("counters/store/read_all_keys");

  /** If a target has more rows than this, only its named members are read. */
  private static final int MAX_SMALL_ROWS = 32;

  private final Database database;

  public SnapshotReader(Database database) {
    this.database = database;
  }

  public CitusWorkers workers() {
    return database.workers();
  }

  /** A query, and what has been found for it so far. */
  private static final class Search {
    final SnapshotQuery query;
    final List<Count> counts = new ArrayList<>();
    ReactionsAndKeys members = ReactionsAndKeys.none();
    @Nullable ShardCounts shares;
    long reactions;
    int rows;
    boolean hasAllMembers;

    /** Only a lookup can match a fingerprinted key, so such a target is never complete. */
    boolean hasErasedKeys;

    Search(SnapshotQuery query) {
      this.query = query;
    }

    boolean wantsCounts() {
      return query.scope() != Scope.NAMED_MEMBERS;
    }

    /** Every member has a count, so a target without counts has no members to read. */
    boolean isComplete() {
      return hasAllMembers || (wantsCounts() && Iterables.all(counts, Count::isAccess));
    }

    /** The counts may already show that there are too many members, and then none are read. */
    boolean mayBeSmall() {
      return query.scope() == Scope.ALL_IF_SMALL
          && !isComplete()
          && reactions <= MAX_SMALL_ROWS
          && movedTo() == null;
    }

    void keepMembersIfAll() {
      hasAllMembers = rows <= MAX_SMALL_ROWS && !hasErasedKeys;
      members = hasAllMembers ? members : ReactionsAndKeys.none();
    }

    /** Members are read by counter, because targets of other types may have the same id. */
    List<Integer> choices() {
      var choices = Lists.newArrayList(Reaction.NONE);
      counts.stream().filter(each -> !each.isAccess()).forEach(each -> choices.add(each.counter()));
      return choices;
    }

    TargetSnapshot snapshot() {
      if (!wantsCounts()) {
        return new TargetSnapshot(null, members, false, null);
      }
      ShardLayout movedTo = movedTo();
      List<Count> own =
          shares == null || movedTo != null ? counts : shares.of(query.target().shard(), counts);
      return new TargetSnapshot(own, members, isComplete(), movedTo);
    }

    @Nullable ShardLayout movedTo() {
      ShardLayout layout = shares == null ? ShardLayout.UNSPLIT : shares.layout();
      return layout.serves(query.target()) ? null : layout;
    }
  }

  private record Wanted<M>(Search search, M member) {}

  /** Returns a snapshot for each query, in order. */
  public Future<List<TargetSnapshot>> read(List<SnapshotQuery> queries) {
    List<Search> searches = queries.stream().map(Search::new).toList();
    return database
        .pipeline(client -> read(client, searches))
        .map(read -> searches.stream().map(Search::snapshot).toList());
  }

  private static Future<?> read(SqlClient client, List<Search> all) {
    return TwoPhaseCommits.await(client, all, search -> search.query.target().id())
        .compose(committed -> readCounts(client, only(all, Search::wantsCounts)))
        .compose(read -> readAll(client, only(all, Search::mayBeSmall)))
        .map(read -> only(all, search -> !search.isComplete()))
        .compose(partial -> Future.all(readUsers(client, partial), readKeys(client, partial)));
  }

  private static Future<?> readCounts(SqlClient client, List<Search> searches) {
    Integer[] types = new ArrayColumns<>(searches).ints(search -> search.query.target().type());
    Object[] parameters = {types, ids(searches)};
    return run(client, COUNTS, parameters, searches, SnapshotReader::addCount);
  }

  /**
   * Reads all members, up to one row more than a small target has, which reveals a large target.
   */
  private static Future<?> readAll(SqlClient client, List<Search> searches) {
    List<Wanted<Integer>> counters = wanted(searches, Search::choices);
    List<Search> owners = Lists.transform(counters, Wanted::search);
    Object[] parameters = {
      ids(owners), new ArrayColumns<>(counters).ints(Wanted::member), MAX_SMALL_ROWS + 1
    };
    return Future.all(
            run(client, ALL_USERS, parameters, owners, SnapshotReader::addUser),
            run(client, ALL_KEYS, parameters, owners, SnapshotReader::addKey))
        .andThen(read -> searches.forEach(Search::keepMembersIfAll));
  }

  private static Future<?> readUsers(SqlClient client, List<Search> searches) {
    List<Wanted<String>> users = wanted(searches, search -> search.query.users());
    List<Search> owners = Lists.transform(users, Wanted::search);
    Object[] parameters = {new ArrayColumns<>(users).text(Wanted::member), ids(owners)};
    return run(client, USERS, parameters, owners, SnapshotReader::addUser);
  }

  private static Future<?> readKeys(SqlClient client, List<Search> searches) {
    List<Wanted<IdempotencyKey>> wanted = wanted(searches, search -> search.query.keys());
    List<Search> owners = Lists.transform(wanted, Wanted::search);
    var keys = new ArrayColumns<>(Lists.transform(wanted, Wanted::member));
    Object[] parameters = {
      ids(owners),
      keys.ints(IdempotencyKey::counter),
      keys.text(IdempotencyKey::user),
      keys.text(IdempotencyKey::text)
    };
    return run(client, KEYS, parameters, owners, SnapshotReader::addKey);
  }

  private static void addCount(Search search, Row row) {
    if (row.getValue(4) == null) {
      search.counts.add(new Count(row.getInteger(1), row.getLong(2), row.getLong(3)));
      search.reactions += row.getLong(6);
    } else {
      search.shares = search.shares == null ? new ShardCounts(row) : search.shares;
      search.shares.add(row);
    }
  }

  private static void addUser(Search search, Row row) {
    var reaction = new Reaction(row.getInteger(2), row.getInteger(3), row.getLong(4));
    search.members.users().computeIfAbsent(row.getString(1), u -> new ArrayList<>()).add(reaction);
    search.rows++;
  }

  private static void addKey(Search search, Row row) {
    var key = new IdempotencyKey(row.getInteger(1), row.getString(2), row.getString(3));
    search.members.keys().put(key, row.getLong(4));
    search.hasErasedKeys |= key.isFingerprinted();
    search.rows++;
  }

  /** Runs a statement, and hands each row to the owner at the position in its first column. */
  private static Future<?> run(
      SqlClient client,
      SqlStatement statement,
      Object[] parameters,
      List<Search> owners,
      BiConsumer<Search, Row> add) {
    if (owners.isEmpty()) {
      return succeededFuture();
    }
    return statement
        .run(client, parameters)
        .map(
            rows -> {
              rows.forEach(row -> add.accept(owners.get(row.getInteger(0) - 1), row));
              return rows;
            });
  }

  private static String[] ids(List<Search> searches) {
    return new ArrayColumns<>(searches).text(search -> search.query.target().id());
  }

  private static <M> List<Wanted<M>> wanted(
      List<Search> searches, Function<Search, Collection<M>> members) {
    var wanted = new ArrayList<Wanted<M>>();
    for (Search search : searches) {
      members.apply(search).forEach(member -> wanted.add(new Wanted<>(search, member)));
    }
    return wanted;
  }

  private static List<Search> only(List<Search> searches, Predicate<Search> test) {
    return searches.stream().filter(test).toList();
  }
}

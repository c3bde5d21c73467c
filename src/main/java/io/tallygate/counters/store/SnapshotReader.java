package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Count;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Members;
import io.tallygate.model.Reaction;
import io.tallygate.model.ShardLayout;
import io.tallygate.model.TargetQuery;
import io.tallygate.model.TargetQuery.Scope;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Answers questions about many targets with a few statements. */
public final class SnapshotReader {
  private static final SqlStatement COUNTS = SqlStatement.load("counters/store/read_counts");
  private static final SqlStatement USERS = SqlStatement.load("counters/store/read_users");
  private static final SqlStatement KEYS = SqlStatement.load("counters/store/read_keys");
  private static final SqlStatement ALL_USERS = SqlStatement.load("counters/store/read_all_users");
  private static final SqlStatement ALL_KEYS = SqlStatement.load("counters/store/read_all_keys");

  private final Database database;

  public SnapshotReader(Database database) {
    this.database = database;
  }

  /** A question, and what has been found so far. */
  private static final class Search {
    final TargetQuery query;
    final List<Count> counts = new ArrayList<>();
    Members members = Members.none();
    @Nullable ShardCounts shares;
    long reactions;
    int rows;
    boolean whole;

    /** Only a lookup can match a fingerprint, so the cache must not take the members for all. */
    boolean hasErasedKeys;

    Search(TargetQuery query) {
      this.query = query;
    }

    String target() {
      return query.target().id();
    }

    /** The counts may prove that there are too many, which spares reading any. */
    boolean mayBeReadWhole() {
      return !whole && reactions <= query.scope().maxRows() && elsewhere() == null;
    }

    /** Where its members are. Targets of other types may have the same id. */
    List<Integer> choices() {
      var choices = Lists.newArrayList(Reaction.NONE);
      counts.forEach(count -> choices.add(count.counter()));
      return choices;
    }

    TargetSnapshot facts() {
      if (query.scope() == Scope.NAMED_MEMBERS) {
        return new TargetSnapshot(null, members, whole, null);
      }
      ShardLayout elsewhere = elsewhere();
      return new TargetSnapshot(
          shares == null || elsewhere != null ? counts : shares.of(query.target().shard(), counts),
          members,
          whole,
          elsewhere);
    }

    @Nullable ShardLayout elsewhere() {
      ShardLayout layout = shares == null ? ShardLayout.UNSPLIT : shares.layout();
      return layout.serves(query.target()) ? null : layout;
    }
  }

  private record Wanted<M>(Search search, M member) {}

  /** Returns the facts in the order of the questions. */
  public Future<List<TargetSnapshot>> read(List<TargetQuery> queries) {
    List<Search> searches = queries.stream().map(Search::new).toList();
    return database
        .pipeline(
            client ->
                readCounts(client, only(searches, s -> s.query.scope() != Scope.NAMED_MEMBERS))
                    .compose(
                        read ->
                            Future.all(
                                readWhole(client, searches, Scope.ALL_IF_TINY),
                                readWhole(client, searches, Scope.ALL_IF_SMALL)))
                    .compose(read -> readNamed(client, only(searches, s -> !s.whole))))
        .map(read -> searches.stream().map(Search::facts).toList());
  }

  private static Future<?> readCounts(SqlClient client, List<Search> searches) {
    if (searches.isEmpty()) {
      return succeededFuture();
    }
    var columns = new ArrayColumns<>(searches);
    return COUNTS
        .run(client, columns.ints(s -> s.query.target().type()), columns.text(Search::target))
        .map(
            rows -> {
              distribute(rows, searches, SnapshotReader::addCount);
              searches.forEach(search -> search.whole = search.counts.isEmpty());
              return rows;
            });
  }

  private static Future<?> readWhole(SqlClient client, List<Search> all, Scope scope) {
    List<Search> searches = only(all, s -> s.query.scope() == scope && s.mayBeReadWhole());
    if (searches.isEmpty()) {
      return succeededFuture();
    }
    List<Wanted<Integer>> counters = wanted(searches, Search::choices);
    List<Search> owners = Lists.transform(counters, Wanted::search);
    var columns = new ArrayColumns<>(counters);
    Object[] parameters = {
      columns.text(each -> each.search().target()),
      columns.ints(Wanted::member),
      scope.maxRows() + 1
    };
    return Future.all(
            ALL_USERS
                .run(client, parameters)
                .map(r -> distribute(r, owners, SnapshotReader::addUser)),
            ALL_KEYS
                .run(client, parameters)
                .map(r -> distribute(r, owners, SnapshotReader::addKey)))
        .map(
            read -> {
              for (Search search : searches) {
                search.whole = search.rows <= scope.maxRows() && !search.hasErasedKeys;
                search.members = search.whole ? search.members : Members.none();
              }
              return read;
            });
  }

  private static Future<?> readNamed(SqlClient client, List<Search> searches) {
    return Future.all(
        readUsers(client, wanted(searches, search -> search.query.users())),
        readKeys(client, wanted(searches, search -> search.query.keys())));
  }

  private static Future<?> readUsers(SqlClient client, List<Wanted<String>> users) {
    if (users.isEmpty()) {
      return succeededFuture();
    }
    var columns = new ArrayColumns<>(users);
    return USERS
        .run(client, columns.text(Wanted::member), columns.text(user -> user.search().target()))
        .map(
            rows ->
                distribute(rows, Lists.transform(users, Wanted::search), SnapshotReader::addUser));
  }

  private static Future<?> readKeys(
      SqlClient client, List<Wanted<IncrementId.IdempotencyKey>> keys) {
    if (keys.isEmpty()) {
      return succeededFuture();
    }
    var columns = new ArrayColumns<>(keys);
    return KEYS.run(
            client,
            columns.text(key -> key.search().target()),
            columns.ints(key -> key.member().counter()),
            columns.text(key -> key.member().user()),
            columns.text(key -> key.member().text()))
        .map(
            rows ->
                distribute(rows, Lists.transform(keys, Wanted::search), SnapshotReader::addKey));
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
    var key = new IncrementId.IdempotencyKey(row.getInteger(1), row.getString(2), row.getString(3));
    search.members.keys().put(key, row.getLong(4));
    search.hasErasedKeys |= key.isFingerprinted();
    search.rows++;
  }

  /** Hands each row to the search at the position that its first column names. */
  private static RowSet<Row> distribute(
      RowSet<Row> rows, List<Search> searches, BiConsumer<Search, Row> add) {
    rows.forEach(row -> add.accept(searches.get(row.getInteger(0) - 1), row));
    return rows;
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

package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Count;
import io.tallygate.model.Facts;
import io.tallygate.model.Identity;
import io.tallygate.model.Layout;
import io.tallygate.model.Members;
import io.tallygate.model.Question;
import io.tallygate.model.Question.Scope;
import io.tallygate.model.Reaction;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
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
public final class Reader {
  private static final Statement COUNTS = Statement.load("store/read_counts");
  private static final Statement USERS = Statement.load("store/read_users");
  private static final Statement KEYS = Statement.load("store/read_keys");
  private static final Statement ALL_USERS = Statement.load("store/read_all_users");
  private static final Statement ALL_KEYS = Statement.load("store/read_all_keys");

  private final Database database;

  public Reader(Database database) {
    this.database = database;
  }

  /** A question, and what has been found so far. */
  private static final class Search {
    final Question question;
    final List<Count> counts = new ArrayList<>();
    Members members = Members.none();
    @Nullable Shares shares;
    long reactions;
    int rows;
    boolean whole;

    /** Only a lookup can match a fingerprint, so the cache must not take the members for all. */
    boolean hasErasedKeys;

    Search(Question question) {
      this.question = question;
    }

    String target() {
      return question.target().id();
    }

    /** The counts may prove that there are too many, which spares reading any. */
    boolean mayBeReadWhole() {
      return !whole && reactions <= question.scope().mostRows() && elsewhere() == null;
    }

    /** Where its members are. Targets of other types may have the same id. */
    List<Integer> choices() {
      var choices = Lists.newArrayList(Reaction.NONE);
      counts.forEach(count -> choices.add(count.counter()));
      return choices;
    }

    Facts facts() {
      if (question.scope() == Scope.NAMED_MEMBERS) {
        return new Facts(null, members, whole, null);
      }
      Layout elsewhere = elsewhere();
      return new Facts(
          shares == null || elsewhere != null
              ? counts
              : shares.of(question.target().shard(), counts),
          members,
          whole,
          elsewhere);
    }

    @Nullable Layout elsewhere() {
      Layout layout = shares == null ? Layout.WHOLE : shares.layout();
      return layout.serves(question.target()) ? null : layout;
    }
  }

  private record Wanted<M>(Search search, M member) {}

  /** Returns the facts in the order of the questions. */
  public Future<List<Facts>> answer(List<Question> questions) {
    List<Search> searches = questions.stream().map(Search::new).toList();
    return database
        .pipeline(
            client ->
                readCounts(client, only(searches, s -> s.question.scope() != Scope.NAMED_MEMBERS))
                    .compose(
                        read ->
                            Future.all(
                                readWhole(client, searches, Scope.HANDFUL),
                                readWhole(client, searches, Scope.EVERYTHING)))
                    .compose(read -> readNamed(client, only(searches, s -> !s.whole))))
        .map(read -> searches.stream().map(Search::facts).toList());
  }

  private static Future<?> readCounts(SqlClient client, List<Search> searches) {
    if (searches.isEmpty()) {
      return succeededFuture();
    }
    var columns = new Columns<>(searches);
    return COUNTS
        .run(client, columns.ints(s -> s.question.target().type()), columns.text(Search::target))
        .map(
            rows -> {
              distribute(rows, searches, Reader::addCount);
              searches.forEach(search -> search.whole = search.counts.isEmpty());
              return rows;
            });
  }

  private static Future<?> readWhole(SqlClient client, List<Search> all, Scope scope) {
    List<Search> searches = only(all, s -> s.question.scope() == scope && s.mayBeReadWhole());
    if (searches.isEmpty()) {
      return succeededFuture();
    }
    List<Wanted<Integer>> counters = wanted(searches, Search::choices);
    List<Search> owners = Lists.transform(counters, Wanted::search);
    var columns = new Columns<>(counters);
    Object[] parameters = {
      columns.text(each -> each.search().target()),
      columns.ints(Wanted::member),
      scope.mostRows() + 1
    };
    return Future.all(
            ALL_USERS.run(client, parameters).map(r -> distribute(r, owners, Reader::addUser)),
            ALL_KEYS.run(client, parameters).map(r -> distribute(r, owners, Reader::addKey)))
        .map(
            read -> {
              for (Search search : searches) {
                search.whole = search.rows <= scope.mostRows() && !search.hasErasedKeys;
                search.members = search.whole ? search.members : Members.none();
              }
              return read;
            });
  }

  private static Future<?> readNamed(SqlClient client, List<Search> searches) {
    return Future.all(
        readUsers(client, wanted(searches, search -> search.question.users())),
        readKeys(client, wanted(searches, search -> search.question.keys())));
  }

  private static Future<?> readUsers(SqlClient client, List<Wanted<String>> users) {
    if (users.isEmpty()) {
      return succeededFuture();
    }
    var columns = new Columns<>(users);
    return USERS
        .run(client, columns.text(Wanted::member), columns.text(user -> user.search().target()))
        .map(rows -> distribute(rows, Lists.transform(users, Wanted::search), Reader::addUser));
  }

  private static Future<?> readKeys(SqlClient client, List<Wanted<Identity.Key>> keys) {
    if (keys.isEmpty()) {
      return succeededFuture();
    }
    var columns = new Columns<>(keys);
    return KEYS.run(
            client,
            columns.text(key -> key.search().target()),
            columns.ints(key -> key.member().counter()),
            columns.text(key -> key.member().user()),
            columns.text(key -> key.member().text()))
        .map(rows -> distribute(rows, Lists.transform(keys, Wanted::search), Reader::addKey));
  }

  private static void addCount(Search search, Row row) {
    if (row.getValue(4) == null) {
      search.counts.add(new Count(row.getInteger(1), row.getLong(2), row.getLong(3)));
      search.reactions += row.getLong(6);
    } else {
      search.shares = search.shares == null ? new Shares(row) : search.shares;
      search.shares.add(row);
    }
  }

  private static void addUser(Search search, Row row) {
    var reaction = new Reaction(row.getInteger(2), row.getInteger(3), row.getLong(4));
    search.members.users().computeIfAbsent(row.getString(1), u -> new ArrayList<>()).add(reaction);
    search.rows++;
  }

  private static void addKey(Search search, Row row) {
    var key = new Identity.Key(row.getInteger(1), row.getString(2), row.getString(3));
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

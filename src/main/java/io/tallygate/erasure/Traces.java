package io.tallygate.erasure;

import com.google.common.collect.Lists;
import io.tallygate.comments.CommentWrites;
import io.tallygate.decided.Account;
import io.tallygate.model.Change;
import io.tallygate.model.Identity;
import io.tallygate.model.Outcome;
import io.tallygate.model.Target;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.store.DeadLetters;
import io.tallygate.store.ErasedKeys;
import io.tallygate.store.Ledger;
import io.tallygate.store.Repairs;
import io.tallygate.store.Source;
import io.tallygate.support.Unavailable;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes what a user has left in PostgreSQL, a page of one kind of thing at a time. */
final class Traces {
  private static final Statement FIND_REACTIONS = Statement.load("erasure/find_reactions");
  private static final Statement FIND_COMMENTS = Statement.load("erasure/find_comments");

  private static final Statement FIND_KEYS = Statement.load("erasure/find_keys");
  private static final Statement UNPUBLISHED = Statement.load("erasure/delete_unpublished");
  private static final Statement EVENTS = Statement.load("erasure/delete_events");
  private static final Statement TOMBSTONES = Statement.load("erasure/delete_tombstones");
  private static final Statement PURGED = Statement.load("erasure/delete_purged");
  private static final Source SOURCE =
      new Source(Source.DIRECT.epoch(), change -> false, Source.Cause.ERASE);
  private static final int PAGE = 500;
  private static final int COMMENTS_PAGE = 100;
  private static final int SCANNED_PAGE = 20_000;

  private final Ledger ledger;
  private final Database database;
  private final CommentWrites comments;

  Traces(Ledger ledger, CommentWrites comments) {
    this.ledger = ledger;
    this.database = ledger.database();
    this.comments = comments;
  }

  /**
   * One page.
   *
   * @param next the cursor of the following page, or null after the last
   */
  record Swept(long removed, @Nullable Long next) {
    static final Swept ALL = new Swept(0, null);

    /** For a kind that needs no cursor, because each page takes the first that are left. */
    static Swept of(int removed, int page) {
      return new Swept(removed, removed < page ? null : 0L);
    }
  }

  /** Each removal has the version of its reaction, and wins the tie. */
  Future<Swept> reactions(Erasure erasure) {
    return run(FIND_REACTIONS, erasure, PAGE)
        .map(rows -> rows.stream().map(row -> removal(erasure.user(), row)).toList())
        .compose(removals -> ledger.store().store(removals, SOURCE))
        .map(Traces::requireStored);
  }

  private static Change removal(String user, Row row) {
    return new Change.Tap(
        target(row), row.getInteger(2), row.getInteger(3), user, false, row.getLong(4));
  }

  private static Swept requireStored(List<Outcome> outcomes) {
    for (Outcome outcome : outcomes) {
      if (!outcome.verdict().accepted()) {
        throw new Unavailable("PostgreSQL refused to remove a reaction: " + outcome.reason());
      }
    }
    return Swept.of(outcomes.size(), PAGE);
  }

  Future<Swept> comments(Erasure erasure) {
    return run(FIND_COMMENTS, erasure, COMMENTS_PAGE)
        .compose(rows -> Future.join(rows.stream().map(this::deleteComment).toList()))
        .map(deleted -> Swept.of(deleted.size(), COMMENTS_PAGE));
  }

  private Future<?> deleteComment(Row row) {
    return comments.deleteAny(new Account(target(row), row.getInteger(2)), row.getLong(3));
  }

  /** The cache holds keys too, so their targets are marked. It ends with an empty page. */
  Future<Swept> keys(Erasure erasure) {
    return database.transaction(
        transaction ->
            FIND_KEYS
                .list(transaction, row -> key(erasure.user(), row), erasure.user(), PAGE)
                .compose(
                    keys ->
                        ErasedKeys.fingerprint(transaction, keys)
                            .compose(
                                moved ->
                                    Repairs.mark(
                                        transaction,
                                        Lists.transform(keys, ErasedKeys.Named::target),
                                        SOURCE.epoch()))
                            .map(Swept.of(keys.size(), 1))));
  }

  private static ErasedKeys.Named key(String user, Row row) {
    return new ErasedKeys.Named(
        target(row), new Identity.Key(row.getInteger(2), user, row.getString(3)));
  }

  Future<Swept> unpublishedEvents(Erasure erasure, long after) {
    return database
        .run(client -> UNPUBLISHED.one(client, erasure.user(), erasure.at(), SCANNED_PAGE, after))
        .map(row -> new Swept(row.getLong(0), row.getLong(1)));
  }

  Future<Swept> events(Erasure erasure) {
    return delete(EVENTS, erasure);
  }

  Future<Swept> letters(Erasure erasure, long after) {
    return ledger
        .deadLetters()
        .pageOfAll(after, PAGE)
        .compose(
            page -> {
              List<DeadLetters.Letter> own =
                  page.stream().filter(letter -> covers(erasure, letter.change())).toList();
              Long next = page.size() < PAGE ? null : page.get(PAGE - 1).id();
              return ledger.deadLetters().delete(own).map(new Swept(own.size(), next));
            });
  }

  private static boolean covers(Erasure erasure, Change change) {
    return change.user().equals(erasure.user()) && change.at() <= erasure.at();
  }

  /** The cache holds tombstones too, so their targets are marked. It ends with an empty page. */
  Future<Swept> tombstones(Erasure erasure) {
    return database.transaction(
        transaction ->
            TOMBSTONES
                .list(transaction, Traces::target, erasure.user(), erasure.at(), PAGE)
                .compose(
                    targets ->
                        Repairs.mark(transaction, targets, SOURCE.epoch())
                            .map(Swept.of(targets.size(), 1))));
  }

  Future<Swept> purgedRemovals(Erasure erasure) {
    return delete(PURGED, erasure);
  }

  private Future<Swept> delete(Statement statement, Erasure erasure) {
    return run(statement, erasure, PAGE).map(rows -> Swept.of(rows.rowCount(), PAGE));
  }

  private Future<RowSet<Row>> run(Statement statement, Erasure erasure, int page) {
    return database.run(client -> statement.run(client, erasure.user(), erasure.at(), page));
  }

  private static Target target(Row row) {
    return new Target(row.getInteger(0), row.getString(1));
  }
}

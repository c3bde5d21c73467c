package io.tallygate.ops.erasure;

import com.google.common.collect.Lists;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.ErasedUserKeys;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.features.comments.CommentService;
import io.tallygate.model.Change;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Target;
import io.tallygate.model.WriteResult;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes what a user has left in PostgreSQL, a page of one kind of thing at a time. */
final class UserDataDeleter {
  private static final SqlStatement FIND_REACTIONS =
      SqlStatement.load("ops/erasure/find_reactions");
  private static final SqlStatement FIND_COMMENTS = SqlStatement.load("ops/erasure/find_comments");

  private static final SqlStatement FIND_KEYS = SqlStatement.load("ops/erasure/find_keys");
  private static final SqlStatement UNPUBLISHED =
      SqlStatement.load("ops/erasure/delete_unpublished");
  private static final SqlStatement EVENTS = SqlStatement.load("ops/erasure/delete_events");
  private static final SqlStatement TOMBSTONES = SqlStatement.load("ops/erasure/delete_tombstones");
  private static final SqlStatement PURGED = SqlStatement.load("ops/erasure/delete_purged");
  private static final ChangeSource SOURCE =
      new ChangeSource(ChangeSource.DIRECT.epoch(), change -> false, ChangeSource.Cause.ERASE);
  private static final int PAGE = 500;
  private static final int COMMENTS_PAGE = 100;
  private static final int SCANNED_PAGE = 20_000;

  private final ChangeStore store;
  private final DeadLetterStore deadLetters;
  private final Database database;
  private final CommentService comments;

  UserDataDeleter(Database database, ChangeStore store, CommentService comments) {
    this.database = database;
    this.store = store;
    this.deadLetters = new DeadLetterStore(database, store);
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
  Future<Swept> reactions(EraseRequest erasure) {
    return run(FIND_REACTIONS, erasure, PAGE)
        .map(rows -> rows.stream().map(row -> removal(erasure.user(), row)).toList())
        .compose(removals -> store.store(removals, SOURCE))
        .map(UserDataDeleter::requireStored);
  }

  private static Change removal(String user, Row row) {
    return new Change.ReactionChange(
        target(row), row.getInteger(2), row.getInteger(3), user, false, row.getLong(4));
  }

  private static Swept requireStored(List<WriteResult> results) {
    for (WriteResult result : results) {
      if (!result.status().accepted()) {
        throw new UnavailableException(
            "PostgreSQL refused to remove a reaction: " + result.reason());
      }
    }
    return Swept.of(results.size(), PAGE);
  }

  Future<Swept> comments(EraseRequest erasure) {
    return run(FIND_COMMENTS, erasure, COMMENTS_PAGE)
        .compose(rows -> Future.join(rows.stream().map(this::deleteComment).toList()))
        .map(deleted -> Swept.of(deleted.size(), COMMENTS_PAGE));
  }

  private Future<?> deleteComment(Row row) {
    return comments.deleteAny(new CounterKey(target(row), row.getInteger(2)), row.getLong(3));
  }

  /** The cache holds keys too, so their targets are marked. It ends with an empty page. */
  Future<Swept> keys(EraseRequest erasure) {
    return database.transaction(
        transaction ->
            FIND_KEYS
                .list(transaction, row -> key(erasure.user(), row), erasure.user(), PAGE)
                .compose(
                    keys ->
                        ErasedUserKeys.fingerprint(transaction, keys)
                            .compose(
                                moved ->
                                    InvalidationOutbox.add(
                                        transaction,
                                        Lists.transform(keys, ErasedUserKeys.TargetKey::target),
                                        SOURCE.epoch()))
                            .map(Swept.of(keys.size(), 1))));
  }

  private static ErasedUserKeys.TargetKey key(String user, Row row) {
    return new ErasedUserKeys.TargetKey(
        target(row), new IncrementId.IdempotencyKey(row.getInteger(2), user, row.getString(3)));
  }

  Future<Swept> unpublishedEvents(EraseRequest erasure, long after) {
    return database
        .run(client -> UNPUBLISHED.one(client, erasure.user(), erasure.at(), SCANNED_PAGE, after))
        .map(row -> new Swept(row.getLong(0), row.getLong(1)));
  }

  Future<Swept> events(EraseRequest erasure) {
    return delete(EVENTS, erasure);
  }

  Future<Swept> letters(EraseRequest erasure, long after) {
    return deadLetters
        .pageOfAll(after, PAGE)
        .compose(
            page -> {
              List<DeadLetterStore.DeadLetter> own =
                  page.stream().filter(letter -> covers(erasure, letter.change())).toList();
              Long next = page.size() < PAGE ? null : page.get(PAGE - 1).id();
              return deadLetters.delete(own).map(new Swept(own.size(), next));
            });
  }

  private static boolean covers(EraseRequest erasure, Change change) {
    return change.user().equals(erasure.user()) && change.at() <= erasure.at();
  }

  /** The cache holds tombstones too, so their targets are marked. It ends with an empty page. */
  Future<Swept> tombstones(EraseRequest erasure) {
    return database.transaction(
        transaction ->
            TOMBSTONES
                .list(transaction, UserDataDeleter::target, erasure.user(), erasure.at(), PAGE)
                .compose(
                    targets ->
                        InvalidationOutbox.add(transaction, targets, SOURCE.epoch())
                            .map(Swept.of(targets.size(), 1))));
  }

  Future<Swept> purgedRemovals(EraseRequest erasure) {
    return delete(PURGED, erasure);
  }

  private Future<Swept> delete(SqlStatement statement, EraseRequest erasure) {
    return run(statement, erasure, PAGE).map(rows -> Swept.of(rows.rowCount(), PAGE));
  }

  private Future<RowSet<Row>> run(SqlStatement statement, EraseRequest erasure, int page) {
    return database.run(client -> statement.run(client, erasure.user(), erasure.at(), page));
  }

  private static Target target(Row row) {
    return new Target(row.getInteger(0), row.getString(1));
  }
}

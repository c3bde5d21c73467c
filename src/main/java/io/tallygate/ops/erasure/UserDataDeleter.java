package io.tallygate.ops.erasure;

import com.google.common.collect.Lists;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.DeadLetterStore.DeadLetter;
import io.tallygate.counters.store.ErasedIdempotencyKeys;
import io.tallygate.counters.store.ErasedIdempotencyKeys.TargetKey;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.features.comments.CommentService;
import io.tallygate.model.Change;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Target;
import io.tallygate.ops.jobs.Page;
import io.tallygate.ops.targets.ReactionMover;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.Objects;

/** Deletes a user's data from PostgreSQL. Each call handles one page of one kind of data. */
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
  private static final int PAGE_SIZE = 500;
  private static final int COMMENTS_PAGE = 100;
  private static final int SCANNED_PAGE = 20_000;

  private final ReactionMover mover;
  private final DeadLetterStore deadLetters;
  private final Database database;
  private final CommentService comments;

  UserDataDeleter(
      Database database, ChangeStore store, ReactionMover mover, CommentService comments) {
    this.database = database;
    this.mover = mover;
    this.deadLetters = new DeadLetterStore(database, store);
    this.comments = comments;
  }

  /** Stores a removal for each reaction. It has the reaction's version, and removals win ties. */
  Future<Page> reactions(EraseRequest erasure) {
    return run(FIND_REACTIONS, erasure, PAGE_SIZE)
        .map(rows -> rows.stream().map(row -> removal(erasure.user(), row)).toList())
        .compose(removals -> mover.remove(removals, PAGE_SIZE));
  }

  private static Change removal(String user, Row row) {
    return new Change.ReactionChange(
        TargetColumns.read(row), row.getInteger(2), row.getInteger(3), user, false, row.getLong(4));
  }

  Future<Page> comments(EraseRequest erasure) {
    return run(FIND_COMMENTS, erasure, COMMENTS_PAGE)
        .compose(rows -> Future.join(rows.stream().map(this::deleteComment).toList()))
        .map(deleted -> Page.of(deleted.size(), deleted.size() < COMMENTS_PAGE));
  }

  private Future<?> deleteComment(Row row) {
    return comments.erase(
        new CounterKey(TargetColumns.read(row), row.getInteger(2)), row.getLong(3));
  }

  Future<Page> keys(EraseRequest erasure) {
    return database.transaction(
        sql ->
            FIND_KEYS
                .list(sql, row -> key(erasure.user(), row), erasure.user(), PAGE_SIZE)
                .compose(keys -> fingerprint(sql, keys)));
  }

  private static Future<Page> fingerprint(SqlClient transaction, List<TargetKey> keys) {
    return ErasedIdempotencyKeys.fingerprint(transaction, keys)
        .compose(done -> invalidate(transaction, Lists.transform(keys, TargetKey::target)));
  }

  /** The cache holds keys and tombstones too. Their phases go on until a page is empty. */
  private static Future<Page> invalidate(SqlClient transaction, List<Target> targets) {
    return InvalidationOutbox.add(transaction, targets).map(Page.of(0, targets.isEmpty()));
  }

  private static TargetKey key(String user, Row row) {
    return new TargetKey(
        TargetColumns.read(row),
        new IncrementId.IdempotencyKey(row.getInteger(2), user, row.getString(3)));
  }

  Future<Page> unpublishedEvents(EraseRequest erasure, long after) {
    return database
        .one(UNPUBLISHED, erasure.user(), erasure.at(), SCANNED_PAGE, after)
        .map(row -> new Page(row.getLong(0), Objects.toString(row.getLong(1), null)));
  }

  Future<Page> events(EraseRequest erasure) {
    return delete(EVENTS, erasure);
  }

  Future<Page> deadLetters(EraseRequest erasure, long after) {
    return deadLetters.pageOfAll(after, PAGE_SIZE).compose(page -> deleteOwn(erasure, page));
  }

  private Future<Page> deleteOwn(EraseRequest erasure, List<DeadLetter> page) {
    List<DeadLetter> own = page.stream().filter(each -> covers(erasure, each.change())).toList();
    String next = page.size() < PAGE_SIZE ? null : Long.toString(page.get(PAGE_SIZE - 1).id());
    return deadLetters.delete(own).map(new Page(own.size(), next));
  }

  private static boolean covers(EraseRequest erasure, Change change) {
    return change.user().equals(erasure.user()) && change.at() <= erasure.at();
  }

  Future<Page> tombstones(EraseRequest erasure) {
    return database.transaction(
        sql ->
            TOMBSTONES
                .list(sql, TargetColumns::read, erasure.user(), erasure.at(), PAGE_SIZE)
                .compose(targets -> invalidate(sql, targets)));
  }

  Future<Page> purgedRemovals(EraseRequest erasure) {
    return delete(PURGED, erasure);
  }

  private Future<Page> delete(SqlStatement statement, EraseRequest erasure) {
    return run(statement, erasure, PAGE_SIZE)
        .map(rows -> Page.of(rows.rowCount(), rows.rowCount() < PAGE_SIZE));
  }

  private Future<RowSet<Row>> run(SqlStatement statement, EraseRequest erasure, int page) {
    return database.run(statement, erasure.user(), erasure.at(), page);
  }
}

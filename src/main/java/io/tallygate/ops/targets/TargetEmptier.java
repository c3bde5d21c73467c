package io.tallygate.ops.targets;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Comparators;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.model.Micros;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Target;
import io.tallygate.model.TargetState;
import io.tallygate.ops.jobs.Page;
import io.tallygate.ops.jobs.Phase;
import io.tallygate.ops.targets.MetadataStore.Decision;
import io.tallygate.ops.targets.TargetMetadata.Cleanup;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Removes all the rows of a target whose cleanup is {@link Cleanup#EMPTYING}, a page at a time. The
 * store takes no changes for such a target, so nothing returns. Confined to one context.
 */
public record TargetEmptier(
    Vertx vertx, Database database, RedisTopology topology, MetadataStore metadata) {
  private static final SqlStatement LOCK = load("lock_cleanup");
  private static final SqlStatement COMMENT_TARGETS = load("find_comment_targets");
  private static final SqlStatement COMMENTS_BY_ID = load("delete_comments_by_id");
  private static final SqlStatement STALE_PARTITIONS = load("find_stale_partitions");
  private static final SqlStatement HAS_ROWS = load("has_rows");
  private static final SqlStatement FIND_JOB = load("find_delete_job");
  private static final SqlStatement FORGET = load("forget_open");
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);

  /**
   * An id is freed this long after its deletion, or a slow clock could date a new like before that.
   */
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(1);

  private static SqlStatement load(String name) {
    return SqlStatement.load("ops/targets/" + name);
  }

  /** The counts go last, because the cache takes a target without counts to have no members. */
  List<Phase> phases(Deletion deletion) {
    Target target = deletion.target();
    return List.of(
        Phase.of("WRITERS", this::awaitWriters),
        Phase.counting(
            "REACTIONS",
            "reactions",
            () -> page(deletion, sql -> TargetRows.reactions(sql, target))),
        Phase.of("TOMBSTONES", () -> page(deletion, sql -> TargetRows.tombstones(sql, target))),
        Phase.counting("COMMENTS_WITH_TARGETS", "comments", () -> commentsWithTargets(deletion)),
        Phase.counting("COMMENTS", "comments", () -> page(deletion, TargetRows.COMMENTS)),
        Phase.of("KEYS", () -> page(deletion, TargetRows.KEYS)),
        Phase.of("RESERVATIONS", () -> page(deletion, TargetRows.RESERVATIONS)),
        Phase.of("PURCHASES", () -> page(deletion, TargetRows.PURCHASES)),
        Phase.of("COUNTS", () -> page(deletion, sql -> TargetRows.counts(sql, target))),
        Phase.of("FINISH", () -> finish(deletion)));
  }

  /** A transaction that began before the target was closed may still add rows to it. */
  Future<Page> awaitWriters() {
    return WriterLock.awaitWriters(vertx, database).compose(Page::ofWait);
  }

  /** Does the work in a transaction, unless this part of the deletion is over. */
  Future<Page> during(Deletion deletion, Cleanup cleanup, Function<SqlClient, Future<Page>> work) {
    Target target = deletion.target();
    return database.transaction(
        sql ->
            LOCK.run(sql, target.type(), target.id(), cleanup.word(), deletion.id())
                .compose(rows -> rows.size() == 0 ? succeededFuture(Page.DONE) : work.apply(sql)));
  }

  Future<Page> advance(Deletion deletion, Cleanup from, Cleanup to) {
    return metadata
        .edit(deletion.target(), stored -> stored.advance(deletion, from, to))
        .map(Page.DONE);
  }

  private Future<Page> page(Deletion deletion, SqlStatement delete) {
    Target target = deletion.target();
    return page(deletion, sql -> TargetRows.page(sql, delete, target));
  }

  /** A row that was updated meanwhile is missed, so a phase goes on until a page is empty. */
  private Future<Page> page(Deletion deletion, Function<SqlClient, Future<Integer>> delete) {
    return during(
        deletion, Cleanup.EMPTYING, sql -> delete.apply(sql).map(rows -> Page.of(rows, rows == 0)));
  }

  /** A comment's own target goes first, because afterwards nothing would lead to it. */
  private Future<Page> commentsWithTargets(Deletion deletion) {
    Target target = deletion.target();
    return database
        .list(
            COMMENT_TARGETS,
            TargetColumns::read,
            target.type(),
            target.id(),
            BulkDeleter.MAX_TARGETS,
            deletion.id())
        .compose(own -> own.isEmpty() ? succeededFuture(Page.DONE) : deleteComments(deletion, own));
  }

  private Future<Page> deleteComments(Deletion deletion, List<Target> own) {
    Object ids = new ArrayColumns<>(own).longs(each -> Long.parseLong(each.id()));
    return InvalidationBacklog.hasRoom(database)
        .compose(
            ready ->
                ready
                    ? new BulkDeleter(this)
                        .deleteAll(own)
                        .compose(
                            deleted ->
                                page(
                                    deletion,
                                    sql -> COMMENTS_BY_ID.run(sql, ids).map(RowSet::rowCount)))
                    : Page.ofWait(false));
  }

  /** A target that was only emptied is in use again at once, so the cache must have dropped it. */
  private Future<Page> finish(Deletion deletion) {
    Target target = deletion.target();
    return metadata
        .read(target)
        .compose(
            found ->
                found.state() == TargetState.DELETED
                    ? succeededFuture(true)
                    : awaitUncached(target))
        .compose(
            ready ->
                ready ? advance(deletion, Cleanup.EMPTYING, Cleanup.NONE) : Page.ofWait(false));
  }

  /**
   * Waits briefly until a deleted target's rows are gone, from the cache too. Returns the id of
   * that cleanup if the target may now be used again, and otherwise -1.
   */
  Future<Long> awaitFree(Target target) {
    return Polling.until(vertx, MAX_WAIT, () -> isIdle(target))
        .compose(over -> metadata.read(target))
        .compose(
            found -> {
              if (found.state() != TargetState.DELETED || found.cleanup() != Cleanup.NONE) {
                return succeededFuture(-1L);
              }
              Instant safe = Micros.toInstant(found.deletedAt()).plus(CLOCK_SKEW);
              return Timeouts.after(
                      vertx, Comparators.min(CLOCK_SKEW, Duration.between(Instant.now(), safe)))
                  .compose(waited -> awaitUncached(target))
                  .map(uncached -> uncached ? found.cleanupId() : -1L)
                  .recover(ProblemException::withoutDatabase);
            });
  }

  /**
   * Returns whether the cache has dropped the target's old counts. A partition that cannot be
   * reached is abandoned instead, so that they can never show again.
   */
  private Future<Boolean> awaitUncached(Target target) {
    Supplier<Future<List<Integer>>> stale =
        () -> database.list(STALE_PARTITIONS, row -> row.getInteger(0), target.type(), target.id());
    return Timeouts.within(
        MAX_WAIT.multipliedBy(2),
        Polling.until(vertx, MAX_WAIT, () -> stale.get().map(List::isEmpty))
            .compose(waited -> stale.get())
            .compose(left -> Futures.forEach(left, this::abandonIfDown))
            .map(abandoned -> !abandoned.contains(false)));
  }

  private Future<Boolean> abandonIfDown(int partition) {
    List<Partition> known = topology.partitions();
    return partition < known.size() && topology.isUp(known.get(partition))
        ? succeededFuture(false)
        : new EpochStore(database).abandon(partition, partition).map(true);
  }

  /** Starts a job that empties a target and leaves its state, unless it has nothing to remove. */
  public Future<?> start(Target target, @Nullable String startedBy) {
    return database
        .one(HAS_ROWS, target.type(), target.id())
        .compose(
            row ->
                row.getBoolean(0)
                    ? metadata.edit(
                        List.of(target),
                        all ->
                            all.get(0).isDeleted()
                                ? new Decision(all.get(0), null)
                                : DeleteJob.empty(target, all.get(0), startedBy))
                    : succeededFuture());
  }

  /**
   * Returns whether the target's rows are gone, and so is its id from the job that removed them.
   */
  public Future<Boolean> isJobDone(Target target) {
    return metadata
        .read(target)
        .compose(
            found ->
                found.cleanup() == Cleanup.NONE
                    ? database
                        .run(FIND_JOB, new Deletion(target, found.cleanupId()).argument())
                        .map(running -> running.size() == 0)
                    : succeededFuture(false));
  }

  private Future<Boolean> isIdle(Target target) {
    return metadata.read(target).map(found -> found.cleanup() == Cleanup.NONE);
  }

  /** Deletes the metadata of an emptied target if it is open, because that row holds the id too. */
  public Future<?> forget(Target target) {
    return database.transaction(
        sql ->
            FORGET
                .run(sql, target.type(), target.id())
                .compose(
                    deleted ->
                        deleted.rowCount() == 0
                            ? succeededFuture()
                            : InvalidationOutbox.add(sql, List.of(target)).mapEmpty()));
  }
}

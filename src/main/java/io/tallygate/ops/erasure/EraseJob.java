package io.tallygate.ops.erasure;

import io.tallygate.counters.clockskew.FutureDatedTapCache;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.features.comments.CommentService;
import io.tallygate.model.Target;
import io.tallygate.model.TargetType;
import io.tallygate.ops.backlog.DrainBarrier;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.jobs.Page;
import io.tallygate.ops.jobs.Phase;
import io.tallygate.ops.targets.ReactionMover;
import io.tallygate.ops.targets.TargetEmptier;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/**
 * The job that erases a user. It first records the erasure, which makes the store drop the user's
 * earlier changes from then on. Then it deletes what is already stored. Confined to one context.
 */
public final class EraseJob implements JobHandler {
  static final String NAME = "erase";

  private static final SqlStatement RECORD = SqlStatement.load("ops/erasure/record");

  private final Vertx vertx;
  private final Database database;
  private final DrainBarrier barrier;
  private final TargetEmptier emptier;
  private final TargetType userType;
  private final CacheEraser cache;
  private final UserDataDeleter deleter;

  public EraseJob(
      Context context,
      ChangeStore store,
      ReactionMover mover,
      DrainBarrier barrier,
      TargetEmptier emptier,
      TargetType userType) {
    this.vertx = context.owner();
    this.database = emptier.database();
    RedisTopology topology = emptier.topology();
    this.barrier = barrier;
    this.emptier = emptier;
    this.userType = userType;
    this.cache = new CacheEraser(database, barrier, topology);
    var withoutEvents = new GroupCommitFactory(database, store.listeners().onlyHistory(), topology);
    this.deleter =
        new UserDataDeleter(database, store, mover, new CommentService(context, withoutEvents));
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> progressNames() {
    return List.of("reactions", "comments", "events");
  }

  /** Giving up would leave some of the user's data behind. */
  @Override
  public boolean mayFail() {
    return false;
  }

  @Override
  public Future<Step> step(Job job) {
    EraseRequest erasure = EraseRequest.of(job);
    Target own = userType.target(erasure.user());
    return Phase.step(
        job,
        List.of(
            Phase.of("RECORD", () -> record(erasure).map(Page.DONE)),
            // The streams may still name the user.
            Phase.of("BACKLOG", () -> barrier.awaitStored().compose(Page::ofWait)),
            Phase.counting("REACTIONS", "reactions", () -> deleter.reactions(erasure)),
            Phase.counting("COMMENTS", "comments", () -> deleter.comments(erasure)),
            Phase.of("OWNERSHIPS", () -> emptier.metadata().reassign(erasure.user(), null)),
            Phase.of("OWN_TARGET", () -> emptier.start(own, job.startedBy()).map(Page.DONE)),
            Phase.of("OWN_ROWS", () -> emptier.isJobDone(own).compose(Page::ofWait)),
            Phase.of("OWN_METADATA", () -> emptier.forget(own).map(Page.DONE)),
            Phase.of("KEYS", () -> deleter.keys(erasure)),
            new Phase(
                "UNPUBLISHED_EVENTS",
                "events",
                cursor -> deleter.unpublishedEvents(erasure, Long.parseLong(cursor))),
            Phase.counting("EVENTS", "events", () -> deleter.events(erasure)),
            new Phase(
                "LETTERS", null, cursor -> deleter.deadLetters(erasure, Long.parseLong(cursor))),
            // The cache needs the tombstones until their invalidations are applied.
            Phase.of("REPAIR", () -> barrier.awaitInvalidated().compose(Page::ofWait)),
            Phase.of("TOMBSTONES", () -> deleter.tombstones(erasure)),
            Phase.of("PURGED_REMOVALS", () -> deleter.purgedRemovals(erasure)),
            // PostgreSQL does not know which targets the user has only read.
            new Phase(
                "CACHE", "unreachablePartitions", cursor -> cache.search(erasure.user(), cursor)),
            Phase.of("LAST_REPAIR", () -> barrier.awaitInvalidated().compose(Page::ofWait))));
  }

  /** Ends once every gateway has polled the erasures, so that none shows a future-dated tap. */
  private Future<?> record(EraseRequest erasure) {
    return database
        .transaction(
            sql ->
                WriterLock.exclude(sql)
                    .compose(locked -> RECORD.run(sql, erasure.user(), erasure.at())))
        .compose(recorded -> Timeouts.after(vertx, FutureDatedTapCache.POLL_INTERVAL));
  }
}

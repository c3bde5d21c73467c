package io.tallygate.ops.erasure;

import com.google.common.base.Splitter;
import io.tallygate.counters.clockskew.FutureDatedTapCache;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.features.comments.CommentService;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The job that erases a user. It first records the erasure, which makes the store drop the user's
 * earlier changes from then on. Then it deletes what is already stored.
 *
 * <p>The job's position is "PHASE CURSOR". Confined to one context.
 */
public final class EraseJob implements JobHandler {
  static final String NAME = "erase";

  private static final SqlStatement LOCK = SqlStatement.load("ops/erasure/lock");
  private static final SqlStatement RECORD = SqlStatement.load("ops/erasure/record");

  private final Vertx vertx;
  private final Database database;
  private final CacheEraser cache;
  private final UserDataDeleter deleter;

  /** The phases, in order. Their names are stored with the job, so they must not change. */
  private enum Phase {
    RECORD(null),
    /** Waits for the drain, because the streams may still name the user. */
    BACKLOG(null),
    REACTIONS("reactions"),
    COMMENTS("comments"),
    KEYS(null),

    UNPUBLISHED_EVENTS("events"),
    EVENTS("events"),
    LETTERS(null),
    /** Waits for the invalidations, as the cache needs the tombstones until they are applied. */
    REPAIR(null),
    TOMBSTONES(null),
    PURGED_REMOVALS(null),
    /** Searches Redis, because PostgreSQL does not know which targets the user has only read. */
    CACHE("unreachablePartitions"),
    LAST_REPAIR(null);

    private final @Nullable String progressName;

    Phase(@Nullable String progressName) {
      this.progressName = progressName;
    }

    /** Continues this phase at the page's cursor, or starts the next phase if there is none. */
    @SuppressWarnings("EnumOrdinal")
    Step after(Page page) {
      Map<String, Long> progress =
          progressName == null || page.count() == 0 ? Map.of() : Map.of(progressName, page.count());
      if (page.next() != null) {
        return new Step(name() + " " + page.next(), progress);
      }
      return new Step(this == LAST_REPAIR ? null : values()[ordinal() + 1].start(), progress);
    }

    String start() {
      return name() + " " + Page.START;
    }
  }

  public EraseJob(Context context, Database database, ChangeStore store, RedisTopology topology) {
    this.vertx = context.owner();
    this.database = database;
    this.cache = new CacheEraser(vertx, database, topology);
    var withoutEvents = new GroupCommitFactory(database, ChangeListeners.NONE, topology);
    this.deleter = new UserDataDeleter(database, store, new CommentService(context, withoutEvents));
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
    String position = job.position().isEmpty() ? Phase.RECORD.start() : job.position();
    List<String> words = Splitter.on(' ').splitToList(position);
    Phase phase = Phase.valueOf(words.get(0));
    return run(phase, EraseRequest.of(job), words.get(1)).map(phase::after);
  }

  private Future<Page> run(Phase phase, EraseRequest erasure, String cursor) {
    return switch (phase) {
      case RECORD -> record(erasure).map(Page.of(0, true));
      case BACKLOG -> cache.awaitStored().map(stored -> Page.of(0, stored));
      case REACTIONS -> deleter.reactions(erasure);
      case COMMENTS -> deleter.comments(erasure);
      case KEYS -> deleter.keys(erasure);
      case UNPUBLISHED_EVENTS -> deleter.unpublishedEvents(erasure, Long.parseLong(cursor));
      case EVENTS -> deleter.events(erasure);
      case LETTERS -> deleter.deadLetters(erasure, Long.parseLong(cursor));
      case REPAIR, LAST_REPAIR -> cache.awaitInvalidated().map(applied -> Page.of(0, applied));
      case TOMBSTONES -> deleter.tombstones(erasure);
      case PURGED_REMOVALS -> deleter.purgedRemovals(erasure);
      case CACHE -> cache.search(erasure.user(), cursor);
    };
  }

  /** Ends once every gateway has polled the erasures, so that none shows a future-dated tap. */
  private Future<?> record(EraseRequest erasure) {
    return database
        .transaction(
            sql -> LOCK.run(sql).compose(locked -> RECORD.run(sql, erasure.user(), erasure.at())))
        .compose(recorded -> Timeouts.after(vertx, FutureDatedTapCache.POLL_INTERVAL));
  }
}

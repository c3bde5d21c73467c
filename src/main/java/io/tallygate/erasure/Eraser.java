package io.tallygate.erasure;

import com.google.common.base.Splitter;
import io.tallygate.cache.Postings;
import io.tallygate.comments.CommentWrites;
import io.tallygate.counting.EarlyTapCache;
import io.tallygate.decided.GroupCommit;
import io.tallygate.erasure.Traces.Swept;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.redis.Topology;
import io.tallygate.store.Journal;
import io.tallygate.store.Ledger;
import io.tallygate.support.Deadline;
import io.tallygate.upkeep.Job;
import io.tallygate.upkeep.JobKind;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The job that erases a user. It first records the erasure, after which the store takes none of the
 * user's earlier taps, and then removes what is already there.
 *
 * <p>A position is a phase and its cursor. Confined to one context.
 */
public final class Eraser implements JobKind {
  static final String NAME = "erase";

  private static final Statement LOCK = Statement.load("erasure/lock");
  private static final Statement RECORD = Statement.load("erasure/record");

  private final Vertx vertx;
  private final Database database;
  private final CacheEraser cache;
  private final Traces traces;

  /** In order. The names are stored. */
  private enum Phase {
    RECORD(null),
    /** The streams name the user until they are drained. */
    BACKLOG(null),
    REACTIONS("reactions"),
    COMMENTS("comments"),
    KEYS(null),

    UNPUBLISHED_EVENTS("events"),
    EVENTS("events"),
    LETTERS(null),
    /** A cache that doubts a reaction asks PostgreSQL, and needs the tombstone to overrule it. */
    REPAIR(null),
    TOMBSTONES(null),
    PURGED_REMOVALS(null),
    /** PostgreSQL cannot tell which targets the user has only looked at. */
    CACHE("unreachablePartitions"),
    LAST_REPAIR(null);

    private final @Nullable String figure;

    Phase(@Nullable String figure) {
      this.figure = figure;
    }

    /** Goes on at the cursor, or with none at the next phase. */
    @SuppressWarnings("EnumOrdinal")
    Step then(@Nullable Object cursor, long count) {
      Map<String, Long> progress = figure == null || count == 0 ? Map.of() : Map.of(figure, count);
      if (cursor != null) {
        return new Step(name() + " " + cursor, progress);
      }
      int following = ordinal() + 1;
      return new Step(following == values().length ? null : values()[following] + " 0", progress);
    }

    Step after(Swept swept) {
      return then(swept.next(), swept.removed());
    }

    /** A wait that ran out is repeated. */
    Step afterWait(boolean ended) {
      return then(ended ? null : 0, 0);
    }
  }

  public Eraser(Context context, Ledger ledger, @Nullable Topology topology) {
    this.vertx = context.owner();
    this.database = ledger.database();
    this.cache = new CacheEraser(context.owner(), ledger, topology);
    var silent = new GroupCommit.Backend(context, database, Journal.NONE, new Postings(topology));
    this.traces = new Traces(ledger, new CommentWrites(silent));
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> figures() {
    return List.of("reactions", "comments", "events");
  }

  @Override
  public Future<Step> step(Job job) {
    String position = job.position().isEmpty() ? Phase.RECORD + " 0" : job.position();
    List<String> words = Splitter.on(' ').splitToList(position);
    return step(Phase.valueOf(words.get(0)), Erasure.of(job), words.get(1));
  }

  private Future<Step> step(Phase phase, Erasure erasure, String cursor) {
    return switch (phase) {
      case RECORD -> record(erasure).map(Swept.ALL).map(phase::after);
      case BACKLOG -> cache.awaitStored().map(phase::afterWait);
      case REACTIONS -> traces.reactions(erasure).map(phase::after);
      case COMMENTS -> traces.comments(erasure).map(phase::after);
      case KEYS -> traces.keys(erasure).map(phase::after);
      case UNPUBLISHED_EVENTS ->
          traces.unpublishedEvents(erasure, Long.parseLong(cursor)).map(phase::after);
      case EVENTS -> traces.events(erasure).map(phase::after);
      case LETTERS -> traces.letters(erasure, Long.parseLong(cursor)).map(phase::after);
      case REPAIR, LAST_REPAIR -> cache.awaitRepaired().map(phase::afterWait);
      case TOMBSTONES -> traces.tombstones(erasure).map(phase::after);
      case PURGED_REMOVALS -> traces.purgedRemovals(erasure).map(phase::after);
      case CACHE ->
          cache
              .search(erasure.user(), cursor)
              .map(page -> phase.then(page.next(), page.unreachable() ? 1 : 0));
    };
  }

  /** It ends once every gateway's poll has seen the erasure, so that none shows a late tap. */
  private Future<?> record(Erasure erasure) {
    return database
        .transaction(
            transaction ->
                LOCK.run(transaction)
                    .compose(locked -> RECORD.run(transaction, erasure.user(), erasure.at())))
        .compose(recorded -> Deadline.after(vertx, EarlyTapCache.POLL_INTERVAL));
  }
}

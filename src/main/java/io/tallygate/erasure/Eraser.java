package io.tallygate.erasure;

import com.google.common.base.Splitter;
import io.tallygate.cache.Postings;
import io.tallygate.cache.Survey;
import io.tallygate.comments.CommentWrites;
import io.tallygate.decided.GroupCommit;
import io.tallygate.erasure.Traces.Swept;
import io.tallygate.model.Micros;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.redis.Topology;
import io.tallygate.store.Journal;
import io.tallygate.store.Ledger;
import io.tallygate.upkeep.Job;
import io.tallygate.upkeep.JobKind;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The job that erases a user. It first records the erasure, after which the store takes none of the
 * user's earlier changes, and then removes what is already there.
 *
 * <p>A position is a phase and its cursor. Confined to one context.
 */
public final class Eraser implements JobKind {
  static final String NAME = "erase";

  private static final Statement LOCK = Statement.load("erasure/lock");
  private static final Statement RECORD = Statement.load("erasure/record");
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Database database;
  private final DrainWatch drain;
  private final Traces traces;

  /** In order. The names are stored. */
  private enum Phase {
    RECORD(null),
    REACTIONS("reactions"),
    COMMENTS("comments"),

    UNPUBLISHED_EVENTS("events"),
    EVENTS("events"),
    LETTERS(null),
    /** A cache that doubts a reaction asks PostgreSQL, and needs the tombstone to overrule it. */
    REPAIR(null),
    TOMBSTONES(null),
    PURGED_REMOVALS(null);

    private final @Nullable String figure;

    Phase(@Nullable String figure) {
      this.figure = figure;
    }

    @SuppressWarnings("EnumOrdinal")
    Step after(Swept swept) {
      Map<String, Long> progress = figure == null ? Map.of() : Map.of(figure, swept.removed());
      if (swept.next() != null) {
        return new Step(name() + " " + swept.next(), progress);
      }
      int following = ordinal() + 1;
      return new Step(following == values().length ? null : values()[following] + " 0", progress);
    }
  }

  public Eraser(Context context, Ledger ledger, @Nullable Topology topology) {
    this.database = ledger.database();
    this.drain = new DrainWatch(context.owner(), database, new Survey(topology));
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
    Phase phase = Phase.valueOf(words.get(0));
    return sweep(phase, Erasure.of(job), Long.parseLong(words.get(1))).map(phase::after);
  }

  private Future<Swept> sweep(Phase phase, Erasure erasure, long cursor) {
    return switch (phase) {
      case RECORD -> record(erasure).map(Swept.ALL);
      case REACTIONS -> traces.reactions(erasure);
      case COMMENTS -> traces.comments(erasure);

      case UNPUBLISHED_EVENTS -> traces.unpublishedEvents(erasure, cursor);
      case EVENTS -> traces.events(erasure);
      case LETTERS -> traces.letters(erasure, cursor);
      case REPAIR -> drain.repaired(Instant.now().plus(PATIENCE)).map(Swept.ALL);
      case TOMBSTONES -> traces.tombstones(erasure);
      case PURGED_REMOVALS -> traces.purgedRemovals(erasure);
    };
  }

  /**
   * The backlog gets a moment first, so that the user's last additions count, and taps that are
   * dated ahead are there to be found.
   */
  private Future<?> record(Erasure erasure) {
    return drain
        .stored(Micros.toInstant(erasure.at()).plus(PATIENCE))
        .compose(
            waited ->
                database.transaction(
                    transaction ->
                        LOCK.run(transaction)
                            .compose(
                                locked -> RECORD.run(transaction, erasure.user(), erasure.at()))));
  }
}

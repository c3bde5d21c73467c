package io.tallygate.ops.targets;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.counters.store.TargetGuard;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Target;
import io.tallygate.model.TargetState;
import io.tallygate.ops.backlog.DrainBarrier;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.jobs.NewJob;
import io.tallygate.ops.jobs.Page;
import io.tallygate.ops.jobs.Phase;
import io.tallygate.ops.targets.MetadataStore.Decision;
import io.tallygate.ops.targets.TargetMetadata.Cleanup;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The job that moves one target's reactions, tallies and comments to another, and then deletes it.
 * Callers see it as deleted from the start, but nothing moves until all that it has acknowledged is
 * stored. The argument is that of its {@link Deletion}, and a line with the other target's id.
 */
public record MergeTargetsJob(
    Database database, DrainBarrier barrier, ReactionMover reactions, TargetEmptier emptier)
    implements JobHandler {

  private static final String NAME = "mergeTargets";
  private static final List<String> PROGRESS = List.of("reactions", "comments");
  private static final SqlStatement READ_REACTIONS =
      SqlStatement.load("ops/targets/read_reactions");
  private static final SqlStatement LOCK_COMMENTS =
      SqlStatement.load("ops/targets/lock_comment_counts");
  private static final SqlStatement MOVE_COMMENTS = SqlStatement.load("ops/targets/move_comments");
  private static final SqlStatement MOVE_COUNTS = SqlStatement.load("ops/targets/move_counts");
  private static final SqlStatement FIND_MERGE = SqlStatement.load("ops/targets/find_merge_into");
  private static final int PAGE_SIZE = 1000;

  /** Both targets are locked meanwhile, so two targets cannot be merged into each other. */
  static Decision decide(
      Target from, Target into, List<TargetMetadata> both, @Nullable String startedBy) {
    if (both.get(0).isDeleted()) {
      throw new ProblemException(Problem.TARGET_DELETED);
    } else if (both.get(1).isDeleted()) {
      throw ProblemException.of(410, "target_deleted", "The target in 'into' was deleted.");
    }
    Deletion deletion = Deletion.next(from, both.get(0));
    return new Decision(
        both.get(0).withState(TargetState.DELETED).begin(deletion, Cleanup.DRAINING),
        new NewJob(NAME, deletion.argument() + "\n" + into.id(), PROGRESS, startedBy));
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> progressNames() {
    return PROGRESS;
  }

  /** Giving up would lose what has not been moved. */
  @Override
  public boolean mayFail() {
    return false;
  }

  @Override
  public Future<Step> step(Job job) {
    Deletion deletion = Deletion.of(job);
    Target from = deletion.target();
    var into =
        new Target(from.type(), job.argument().substring(job.argument().lastIndexOf('\n') + 1));
    var phases =
        Lists.newArrayList(
            Phase.of("EARLIER_MERGES", () -> requireNoMergeInto(from, job)),
            Phase.of("REFUSE", () -> barrier.awaitInvalidated().compose(Page::ofWait)),
            Phase.of("BACKLOG", () -> barrier.awaitAllStored().compose(Page::ofWait)),
            Phase.of("CLOSE", () -> emptier.advance(deletion, Cleanup.DRAINING, Cleanup.MOVING)),
            Phase.of("LAST_WRITERS", emptier::awaitWriters),
            new Phase(
                "MOVE_REACTIONS", "reactions", cursor -> moveReactions(deletion, into, cursor)),
            Phase.counting("MOVE_THREADS", "comments", () -> moveComments(deletion, into, true)),
            Phase.counting("MOVE_REPLIES", "comments", () -> moveComments(deletion, into, false)),
            Phase.of("MOVE_COUNTS", () -> moveCounts(deletion, into)),
            Phase.of("MOVED", () -> emptier.advance(deletion, Cleanup.MOVING, Cleanup.EMPTYING)));
    emptier
        .phases(deletion)
        .forEach(phase -> phases.add(new Phase(phase.name(), null, phase.work())));
    return Phase.step(job, phases);
  }

  /**
   * Merges run in order, unless one keeps failing. What it has yet to bring must not be left
   * behind.
   */
  private Future<Page> requireNoMergeInto(Target target, Job job) {
    return database
        .one(FIND_MERGE, target.type(), target.id(), job.id())
        .compose(
            row ->
                row.getBoolean(0)
                    ? Future.failedFuture(
                        new UnavailableException("an earlier merge into this target is not done"))
                    : succeededFuture(Page.DONE));
  }

  /** Copies a page. A cursor is "CHOICE AT USER". The originals go with the rest of the target. */
  private Future<Page> moveReactions(Deletion deletion, Target into, String cursor) {
    Target from = deletion.target();
    List<String> after =
        Splitter.on(' ').limit(3).splitToList(cursor.equals(Page.START) ? "0 0 " : cursor);
    Object[] parameters = {
      from.type(),
      from.id(),
      Integer.parseInt(after.get(0)),
      Long.parseLong(after.get(1)),
      after.get(2),
      PAGE_SIZE,
      deletion.id()
    };
    return database
        .list(READ_REACTIONS, row -> row, parameters)
        .compose(
            rows ->
                reactions
                    .copy(rows, (row, at) -> tapOn(into, row, at))
                    .map(
                        new Page(
                            rows.size(),
                            rows.size() < PAGE_SIZE ? null : cursorAt(rows.get(PAGE_SIZE - 1)))));
  }

  private static ReactionChange tapOn(Target into, Row row, long at) {
    return new ReactionChange(
        into, row.getInteger(0), row.getInteger(3), row.getString(2), true, at);
  }

  private static String cursorAt(Row row) {
    return row.getInteger(0) + " " + row.getLong(1) + " " + row.getString(2);
  }

  private Future<Page> moveComments(Deletion deletion, Target into, boolean threads) {
    Target from = deletion.target();
    return move(
        deletion,
        into,
        sql ->
            LOCK_COMMENTS
                .run(sql, from.type(), from.id(), into.id())
                .compose(
                    locked ->
                        MOVE_COMMENTS.one(
                            sql, from.type(), from.id(), into.id(), PAGE_SIZE, threads))
                .map(row -> Page.of(row.getLong(1), row.getLong(0) == 0)));
  }

  private Future<Page> moveCounts(Deletion deletion, Target into) {
    Target from = deletion.target();
    return move(
        deletion,
        into,
        sql -> MOVE_COUNTS.run(sql, from.type(), from.id(), into.id()).map(Page.DONE));
  }

  /** If the other target has been deleted meanwhile, what is left is deleted too. */
  private Future<Page> move(
      Deletion deletion, Target into, Function<SqlClient, Future<Page>> work) {
    return emptier.during(
        deletion,
        Cleanup.MOVING,
        sql ->
            WriterLock.share(sql)
                .compose(locked -> TargetGuard.read(sql, List.of(into)))
                .compose(
                    targets ->
                        targets.isClosed(into)
                            ? succeededFuture(Page.DONE)
                            : work.apply(sql).compose(page -> announce(sql, into).map(page))));
  }

  private static Future<?> announce(SqlClient transaction, Target changed) {
    return Future.all(
        StaleQueue.addTargets(transaction, List.of(changed)),
        InvalidationOutbox.add(transaction, List.of(changed)));
  }
}

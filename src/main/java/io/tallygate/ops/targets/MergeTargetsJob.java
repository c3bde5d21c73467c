package io.tallygate.ops.targets;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.counters.store.InvalidationOutbox;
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
 * stored. The argument is the type and the two ids, each on a line.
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
  private static final int PAGE_SIZE = 1000;

  /** Both targets are locked meanwhile, so two targets cannot be merged into each other. */
  static Decision decide(
      Target from, Target into, List<TargetMetadata> both, @Nullable String startedBy) {
    if (both.get(0).isDeleted()) {
      throw new ProblemException(Problem.TARGET_DELETED);
    } else if (both.get(1).isDeleted()) {
      throw ProblemException.of(410, "target_deleted", "The target in 'into' was deleted.");
    }
    String argument = from.type() + "\n" + from.id() + "\n" + into.id();
    return new Decision(
        both.get(0).withState(TargetState.DELETED).withCleanup(Cleanup.DRAINING),
        new NewJob(NAME, argument, PROGRESS, startedBy));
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
    List<String> lines = Splitter.on('\n').splitToList(job.argument());
    var from = new Target(Integer.parseInt(lines.get(0)), lines.get(1));
    var into = new Target(from.type(), lines.get(2));
    var phases =
        Lists.newArrayList(
            Phase.of("REFUSE", () -> barrier.awaitInvalidated().map(Page::ofWait)),
            Phase.of("REPLAY", () -> barrier.awaitReplayed().map(Page::ofWait)),
            Phase.of("CLOSE", () -> advance(from, Cleanup.DRAINING, Cleanup.MOVING)),
            Phase.of(
                "LAST_WRITERS",
                () -> database.transaction(WriterLock::awaitWriters).map(Page.DONE)),
            new Phase("MOVE_REACTIONS", "reactions", cursor -> moveReactions(from, into, cursor)),
            Phase.counting("MOVE_THREADS", "comments", () -> moveComments(from, into, true)),
            Phase.counting("MOVE_REPLIES", "comments", () -> moveComments(from, into, false)),
            Phase.of("MOVE_COUNTS", () -> moveCounts(from, into)),
            Phase.of("MOVED", () -> advance(from, Cleanup.MOVING, Cleanup.EMPTYING)));
    emptier.phases(from).forEach(phase -> phases.add(new Phase(phase.name(), null, phase.work())));
    return Phase.step(job, phases);
  }

  private Future<Page> advance(Target from, Cleanup current, Cleanup next) {
    return emptier
        .metadata()
        .edit(from, stored -> stored.cleanup() == current ? stored.closed(next) : stored)
        .map(Page.DONE);
  }

  /** Copies a page. A cursor is "CHOICE AT USER". The originals go with the rest of the target. */
  private Future<Page> moveReactions(Target from, Target into, String cursor) {
    List<String> after =
        Splitter.on(' ').limit(3).splitToList(cursor.equals(Page.START) ? "0 0 " : cursor);
    Object[] parameters = {
      from.type(),
      from.id(),
      Integer.parseInt(after.get(0)),
      Long.parseLong(after.get(1)),
      after.get(2),
      PAGE_SIZE
    };
    return database
        .list(READ_REACTIONS, row -> row, parameters)
        .compose(
            rows ->
                reactions
                    .store(Lists.transform(rows, row -> reactionOn(into, row)))
                    .map(
                        new Page(
                            rows.size(),
                            rows.size() < PAGE_SIZE ? null : cursorAt(Iterables.getLast(rows)))));
  }

  private static ReactionChange reactionOn(Target into, Row row) {
    return new ReactionChange(
        into, row.getInteger(0), row.getInteger(3), row.getString(2), true, row.getLong(4));
  }

  private static String cursorAt(Row row) {
    return row.getInteger(0) + " " + row.getLong(1) + " " + row.getString(2);
  }

  private Future<Page> moveComments(Target from, Target into, boolean threads) {
    return move(
        from,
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

  private Future<Page> moveCounts(Target from, Target into) {
    return move(
        from, into, sql -> MOVE_COUNTS.run(sql, from.type(), from.id(), into.id()).map(Page.DONE));
  }

  /** If the other target has been deleted meanwhile, what is left is deleted too. */
  private Future<Page> move(Target from, Target into, Function<SqlClient, Future<Page>> work) {
    return emptier.during(
        Cleanup.MOVING,
        from,
        sql ->
            WriterLock.share(sql)
                .compose(locked -> TargetGuard.read(sql, List.of(into)))
                .compose(
                    targets ->
                        targets.isClosed(into)
                            ? succeededFuture(Page.DONE)
                            : work.apply(sql)
                                .compose(
                                    page -> InvalidationOutbox.add(sql, List.of(into)).map(page))));
  }
}

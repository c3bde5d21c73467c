package io.tallygate.ops.users;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeSource.Cause;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.model.Change;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.Target;
import io.tallygate.ops.backlog.DrainBarrier;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.jobs.Page;
import io.tallygate.ops.jobs.Phase;
import io.tallygate.ops.targets.MetadataStore;
import io.tallygate.ops.targets.ReactionMover;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;

/**
 * The job that gives one user's reactions, comments and targets to another, as when a guest signs
 * in. The argument is the two ids, each on a line.
 */
public record MergeUsersJob(
    Database database,
    ChangeStore store,
    DrainBarrier barrier,
    ReactionMover mover,
    MetadataStore metadata)
    implements JobHandler {

  static final String NAME = "mergeUsers";

  private static final SqlStatement READ_REACTIONS = SqlStatement.load("ops/users/read_reactions");
  private static final SqlStatement MOVE_COMMENTS = SqlStatement.load("ops/users/move_comments");
  private static final ChangeSource REMOVALS = ChangeSource.direct(Cause.ERASE, tap -> false);
  private static final int PAGE_SIZE = 500;

  static String argument(String from, String into) {
    return from + "\n" + into;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> progressNames() {
    return List.of("reactions", "comments", "targets");
  }

  @Override
  public Future<Step> step(Job job) {
    List<String> users = Splitter.on('\n').splitToList(job.argument());
    String from = users.get(0);
    String into = users.get(1);
    return Phase.step(
        job,
        List.of(
            Phase.of("BACKLOG", () -> awaitBacklog(job)),
            // Ownership comes first, because it decides which reactions would be the owner's own.
            Phase.counting("TARGETS", "targets", () -> metadata.reassign(from, into)),
            new Phase("REACTIONS", "reactions", cursor -> moveReactions(from, into, cursor)),
            Phase.counting("COMMENTS", "comments", () -> moveComments(from, into)),
            Phase.of("CACHE", () -> barrier.awaitInvalidated().map(Page::ofWait))));
  }

  private Future<Page> awaitBacklog(Job job) {
    return barrier
        .awaitStored()
        .compose(stored -> stored ? barrier.awaitReplayed(job.startedAt()) : succeededFuture(false))
        .map(Page::ofWait);
  }

  /**
   * Copies a page, and then removes it, so a step that is cut short loses nothing. A removal has
   * its reaction's version, and removals win ties. A cursor is "GROUP TARGET".
   */
  private Future<Page> moveReactions(String from, String into, String cursor) {
    List<String> after =
        Splitter.on(' ').limit(2).splitToList(cursor.equals(Page.START) ? "0 " : cursor);
    return database
        .list(
            READ_REACTIONS,
            row -> row,
            from,
            after.get(1),
            Integer.parseInt(after.get(0)),
            PAGE_SIZE)
        .compose(
            rows ->
                mover
                    .store(Lists.transform(rows, row -> tap(row, into, true)))
                    .map(rows.stream().<Change>map(row -> tap(row, from, false)).toList())
                    .compose(removals -> store.store(removals, REMOVALS))
                    .map(ReactionMover::requireAccepted)
                    .map(
                        new Page(
                            rows.size(),
                            rows.size() < PAGE_SIZE ? null : cursorAt(Iterables.getLast(rows)))));
  }

  private static ReactionChange tap(Row row, String user, boolean on) {
    var target = new Target(row.getInteger(0), row.getString(1));
    return new ReactionChange(
        target, row.getInteger(2), row.getInteger(3), user, on, row.getLong(4));
  }

  private static String cursorAt(Row row) {
    return row.getInteger(3) + " " + row.getString(1);
  }

  private Future<Page> moveComments(String from, String into) {
    return database
        .run(MOVE_COMMENTS, from, into, PAGE_SIZE)
        .map(moved -> Page.of(moved.rowCount(), moved.rowCount() == 0));
  }
}

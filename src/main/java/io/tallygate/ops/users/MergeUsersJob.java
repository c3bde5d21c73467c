package io.tallygate.ops.users;

import com.google.common.base.Splitter;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.model.Change;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.Micros;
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
import java.time.Instant;
import java.util.List;

/**
 * The job that gives one user's reactions, comments and targets to another, as when a guest signs
 * in. The argument is the two ids, each on a line.
 */
public record MergeUsersJob(
    Database database, DrainBarrier barrier, ReactionMover mover, MetadataStore metadata)
    implements JobHandler {

  static final String NAME = "mergeUsers";

  private static final SqlStatement READ_REACTIONS = SqlStatement.load("ops/users/read_reactions");
  private static final SqlStatement MOVE_COMMENTS = SqlStatement.load("ops/users/move_comments");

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
            Phase.of(
                "BACKLOG", () -> barrier.awaitAllStored(job.startedAt()).compose(Page::ofWait)),
            // Ownership comes first, because it decides which reactions would be the owner's own.
            Phase.counting("TARGETS", "targets", () -> metadata.reassign(from, into)),
            Phase.counting(
                "REACTIONS", "reactions", () -> moveReactions(from, into, job.startedAt())),
            Phase.counting("COMMENTS", "comments", () -> moveComments(from, into)),
            Phase.of("CACHE", () -> barrier.awaitInvalidated().compose(Page::ofWait))));
  }

  /**
   * Copies a page, and then removes it, so a step that is cut short loses nothing. A removal has
   * its reaction's version, and removals win ties.
   */
  private Future<Page> moveReactions(String from, String into, Instant askedAt) {
    return database
        .list(READ_REACTIONS, row -> row, from, into, PAGE_SIZE, Micros.of(askedAt))
        .compose(
            rows ->
                mover
                    .copy(
                        rows,
                        (row, at) -> tap(row, into, true, Math.max(at, row.getLong("earliest"))))
                    .map(
                        rows.stream()
                            .<Change>map(row -> tap(row, from, false, row.getLong(4)))
                            .toList()))
        .compose(removals -> mover.remove(removals, PAGE_SIZE));
  }

  private static ReactionChange tap(Row row, String user, boolean on, long version) {
    var target = TargetColumns.read(row);
    return new ReactionChange(target, row.getInteger(2), row.getInteger(3), user, on, version);
  }

  private Future<Page> moveComments(String from, String into) {
    return database
        .run(MOVE_COMMENTS, from, into, PAGE_SIZE)
        .map(moved -> Page.of(moved.rowCount(), moved.rowCount() == 0));
  }
}

package io.tallygate.features.exact;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.CounterReader;
import io.tallygate.counters.groupcommit.GroupCommit;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;

/**
 * Takes orders to PostgreSQL: those that will probably write under their count's lock, and the
 * others to a plain read. Its futures fail only with a {@link ProblemException}. Confined to one
 * context.
 */
final class ExactCounterService {
  private static final int MAX_GROUP = 1000;
  private static final int MAX_POSTPONEMENTS = 10;

  private final GroupCommit<Command, CommandResult> locked;
  private final Batcher<Command, ExactCounterSnapshot> unlocked;

  ExactCounterService(Context context, Database database, GroupCommitFactory groupCommits) {
    this.locked = groupCommits.create(context, MAX_GROUP, CommandTransaction::decide);
    this.unlocked =
        new Batcher<>(
            context,
            new Batcher.Limits(MAX_GROUP, GroupCommit.MAX_QUEUED),
            command -> 1,
            commands -> read(database, commands));
  }

  private static Future<List<ExactCounterSnapshot>> read(
      Database database, List<Command> commands) {
    return Deadline.within(
            GroupCommit.TIMEOUT,
            database.run(client -> ExactCounterSnapshot.read(client, commands)))
        .recover(ProblemException::withoutDatabase);
  }

  Future<CommandResult> commit(Command command) {
    return commit(command, MAX_POSTPONEMENTS);
  }

  /** Takes the lock only if a plain read shows that something must be written. */
  Future<CommandResult> look(Command command) {
    return unlocked
        .submit(command)
        .compose(
            snapshot -> {
              var trial = new ExactCounter(snapshot, 0);
              CommandResult result = trial.rule(command, snapshot);
              return snapshot.lapsed() || !trial.postings().isEmpty()
                  ? commit(command)
                  : succeededFuture(result);
            });
  }

  /**
   * For an order that needs some of what is available. The cache only picks the way, so if it is
   * stale that costs time, and refuses nothing.
   */
  Future<CommandResult> take(
      Command command, long amount, CounterReader cache, TargetType type, Counter counter) {
    return cache
        .read(new Request.Read(type, command.counterKey().id(), null))
        .compose(
            answer ->
                answer instanceof TargetView view
                        && view.counts().get(type.counters().indexOf(counter)) < amount
                    ? look(command)
                    : commit(command));
  }

  private Future<CommandResult> commit(Command command, int postponements) {
    if (postponements == 0) {
      return failedFuture(
          new ProblemException(Problem.unavailable("Many expired holds are being ended.")));
    }
    return locked
        .submit(command)
        .compose(
            result ->
                result instanceof CommandResult.Postponed
                    ? commit(command, postponements - 1)
                    : succeededFuture(result));
  }
}

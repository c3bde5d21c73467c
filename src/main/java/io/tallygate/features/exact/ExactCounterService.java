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
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;

/**
 * Runs commands in PostgreSQL. Those that will probably write lock their count, and the others
 * start with a plain read. Futures fail only with {@link ProblemException}. Confined to one
 * context.
 */
final class ExactCounterService {
  private static final int MAX_GROUP = 1000;
  private static final int MAX_POSTPONEMENTS = 10;

  private final GroupCommit<ExactWrite, ExactResult> locked;
  private final Batcher<ExactCommand, ExactCounterSnapshot> unlocked;

  ExactCounterService(Context context, Database database, GroupCommitFactory groupCommits) {
    var limits = new Batcher.Limits(MAX_GROUP, GroupCommit.MAX_QUEUED);
    this.locked = groupCommits.create(context, MAX_GROUP, ExactTransaction::decide);
    this.unlocked = new Batcher<>(context, limits, command -> 1, batch -> read(database, batch));
  }

  private static Future<List<ExactCounterSnapshot>> read(
      Database database, List<ExactCommand> batch) {
    var snapshots = database.run(client -> ExactCounterSnapshot.read(client, batch));
    return Timeouts.within(GroupCommit.TIMEOUT, snapshots)
        .recover(ProblemException::withoutDatabase);
  }

  Future<ExactResult> commit(ExactWrite command) {
    return commit(command, MAX_POSTPONEMENTS);
  }

  /** Tries the command on a snapshot, and takes the lock only if something must be written. */
  Future<ExactResult> readOrCommit(ExactCommand command) {
    return unlocked.submit(command).compose(snapshot -> dryRun(command, snapshot));
  }

  private Future<ExactResult> dryRun(ExactCommand command, ExactCounterSnapshot snapshot) {
    var counter = new ExactCounterRules(snapshot, 0);
    ExactResult result = counter.apply(command, snapshot);
    boolean mustWrite = snapshot.hasExpiredHolds() || !counter.deltas().isEmpty();
    return mustWrite ? commit(command) : succeededFuture(result);
  }

  /**
   * Runs a command that needs an amount to be available. If the cache shows too little, the command
   * will probably be refused, so it starts without the lock. A stale cache only costs time.
   */
  Future<ExactResult> commitIfAvailable(
      ExactCommand command, long amount, CounterReader cache, TargetType type, Counter counter) {
    return cache
        .read(new Request.Read(type, command.counterKey().id(), null))
        .compose(
            answer ->
                answer instanceof TargetView view
                        && command.refusalBy(view.access()) == null
                        && view.countOf(type, counter) < amount
                    ? readOrCommit(command)
                    : commit(command));
  }

  private Future<ExactResult> commit(ExactWrite command, int postponements) {
    if (postponements == 0) {
      return failedFuture(
          new ProblemException(Problem.unavailable("Many expired holds are being ended.")));
    }
    return locked
        .submit(command)
        .compose(
            result ->
                result instanceof ExactResult.Postponed
                    ? commit(command, postponements - 1)
                    : succeededFuture(result));
  }
}

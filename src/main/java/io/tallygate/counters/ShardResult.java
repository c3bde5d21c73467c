package io.tallygate.counters;

import io.tallygate.model.Answer;
import io.tallygate.model.ProblemException;
import io.tallygate.model.ShardLayout;

/** The result of one read or write of one shard. */
public sealed interface ShardResult {
  /**
   * The shard answered.
   *
   * @param coversAllShards whether the counts are the whole target's, and not just this shard's.
   *     PostgreSQL answers that way for a shard that is closed.
   */
  record Answered(Answer answer, boolean coversAllShards) implements ShardResult {}

  /** The shard is closed and nothing was applied. The request must follow this layout instead. */
  record Moved(ShardLayout layout) implements ShardResult {}

  static ShardResult of(Answer answer) {
    return new Answered(answer, false);
  }

  /** Turns an expected failure into its answer. Any other failure is a bug, and is thrown again. */
  static ShardResult ofProblem(Throwable failure) {
    if (failure instanceof ProblemException expected) {
      return of(expected.problem());
    }
    throw new IllegalStateException(failure);
  }
}

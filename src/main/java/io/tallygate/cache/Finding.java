package io.tallygate.cache;

import io.tallygate.model.Question;
import io.tallygate.model.Target;
import io.tallygate.model.TargetState;
import io.tallygate.model.Verdict;
import java.util.List;
import java.util.Set;

/** What came of a visit. */
public sealed interface Finding {

  /**
   * The cache must be told more, and applied nothing.
   *
   * @param token the answer counts only while the target stays in the generation that this names
   */
  record Missing(Target target, Question.Scope scope, long token) implements Finding {}

  /**
   * The cache answered.
   *
   * @param before the target as it was before the visit's changes
   * @param verdicts one for each change; none at all if the backlog was too full to take them
   * @param degraded whether some member had to be taken as new
   * @param usersInDoubt the users among those
   */
  record Answered(
      TargetState before, List<Verdict> verdicts, boolean degraded, Set<String> usersInDoubt)
      implements Finding {}
}

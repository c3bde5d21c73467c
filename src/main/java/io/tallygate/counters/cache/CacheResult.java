package io.tallygate.counters.cache;

import io.tallygate.model.Target;
import io.tallygate.model.TargetQuery;
import io.tallygate.model.TargetState;
import io.tallygate.model.WriteStatus;
import java.util.List;
import java.util.Set;

/** What came of a visit. */
public sealed interface CacheResult {

  /**
   * The cache must be told more, and applied nothing.
   *
   * @param lease the answer counts only while the target stays in the generation that this names
   */
  record Miss(Target target, TargetQuery.Scope scope, long lease) implements CacheResult {}

  /**
   * The cache answered.
   *
   * @param before the target as it was before the visit's changes
   * @param statuses one for each change; none at all if the backlog was too full to take them
   * @param degraded whether some member had to be taken as new
   * @param unknownUsers the users among those
   */
  record Hit(
      TargetState before, List<WriteStatus> statuses, boolean degraded, Set<String> unknownUsers)
      implements CacheResult {}
}

package io.tallygate.counters;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Answer;
import io.tallygate.model.RunningTargetState;
import io.tallygate.model.TargetSnapshot;

/**
 * A shard as PostgreSQL has it. If the shard is closed, the counts are those of the whole target.
 */
record StoredShard(RunningTargetState state, boolean coversAllShards) {
  static StoredShard of(TargetSnapshot snapshot) {
    var state = new RunningTargetState();
    requireNonNull(snapshot.counts())
        .forEach(count -> state.addToCount(count.counter(), count.value()));
    snapshot.members().users().forEach(state::setReactions);
    return new StoredShard(state, snapshot.movedTo() != null);
  }

  ShardResult result(Answer answer) {
    return new ShardResult.Answered(answer, coversAllShards);
  }
}

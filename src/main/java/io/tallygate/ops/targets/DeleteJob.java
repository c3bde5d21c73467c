package io.tallygate.ops.targets;

import io.tallygate.model.Target;
import io.tallygate.model.TargetState;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.jobs.NewJob;
import io.tallygate.ops.jobs.Phase;
import io.tallygate.ops.targets.MetadataStore.Decision;
import io.tallygate.ops.targets.TargetMetadata.Cleanup;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The job that removes a target's rows. Unless the target's state is {@code deleted}, it was only
 * to be emptied, and is in use again afterwards.
 */
public record DeleteJob(TargetEmptier emptier) implements JobHandler {
  private static final String NAME = "delete";
  private static final List<String> PROGRESS = List.of("reactions", "comments");

  /** A repeat changes nothing. */
  static Decision delete(Target target, TargetMetadata stored, @Nullable String startedBy) {
    TargetMetadata deleted = stored.withState(TargetState.DELETED);
    return stored.isDeleted() ? new Decision(deleted, null) : empty(target, deleted, startedBy);
  }

  static Decision empty(Target target, TargetMetadata stored, @Nullable String startedBy) {
    Deletion deletion = Deletion.next(target, stored);
    var job = new NewJob(NAME, deletion.argument(), PROGRESS, startedBy);
    return new Decision(stored.begin(deletion, Cleanup.EMPTYING), job);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> progressNames() {
    return PROGRESS;
  }

  /** Giving up would keep the rows, and the id, for good. */
  @Override
  public boolean mayFail() {
    return false;
  }

  @Override
  public Future<Step> step(Job job) {
    return Phase.step(job, emptier.phases(Deletion.of(job)));
  }
}

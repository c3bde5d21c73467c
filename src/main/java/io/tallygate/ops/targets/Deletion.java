package io.tallygate.ops.targets;

import com.google.common.base.Splitter;
import io.tallygate.model.Micros;
import io.tallygate.model.Target;
import io.tallygate.ops.jobs.Job;
import java.util.List;

/**
 * One removal of a target's rows. A job's step may be repeated late, when the target has been freed
 * and even deleted again, so each step first checks that the target's cleanup has this id.
 */
record Deletion(Target target, long id) {
  static Deletion next(Target target, TargetMetadata stored) {
    return new Deletion(target, Math.max(stored.cleanupId() + 1, Micros.now()));
  }

  /** Reads what {@link #argument} wrote, from the start of a job's argument. */
  static Deletion of(Job job) {
    List<String> lines = Splitter.on('\n').splitToList(job.argument());
    var target = new Target(Integer.parseInt(lines.get(1)), lines.get(2));
    return new Deletion(target, Long.parseLong(lines.get(0)));
  }

  String argument() {
    return id + "\n" + target.type() + "\n" + target.id();
  }
}

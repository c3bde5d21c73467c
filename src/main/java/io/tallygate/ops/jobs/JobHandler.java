package io.tallygate.ops.jobs;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One kind of job. Its work is cut into steps that are short and safe to repeat. */
public interface JobHandler {
  String name();

  /** The names of the progress counters that a new job starts with, at zero. */
  List<String> progressNames();

  Future<Step> step(Job job);

  /** Whether to give up on a job whose step keeps failing. If not, it is retried forever. */
  default boolean mayFail() {
    return true;
  }

  /**
   * The result of a step.
   *
   * @param next where the next step starts, or null if the job is done
   * @param progress what to add to the job's progress counters
   */
  record Step(@Nullable String next, Map<String, Long> progress) {}
}

package io.tallygate.ops.jobs;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Long work, cut into steps that are short and safe to repeat. */
public interface JobHandler {
  String name();

  /** The names of the figures that its steps report. */
  List<String> figures();

  Future<Step> step(Job job);

  /** Whether a job whose step keeps failing is given up. If not, it is tried until it is done. */
  default boolean mayFail() {
    return true;
  }

  /**
   * What a step did.
   *
   * @param next where the following step starts, or null if the job is done
   * @param progress what to add to the job's figures
   */
  record Step(@Nullable String next, Map<String, Long> progress) {}
}

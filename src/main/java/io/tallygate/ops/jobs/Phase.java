package io.tallygate.ops.jobs;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.tallygate.ops.jobs.JobHandler.Step;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of the parts that a job does in order. The job's position is "NAME CURSOR", so a name must
 * not change between releases.
 *
 * @param progressName the progress counter that its pages add to, if any
 * @param work does one page, from a cursor
 */
public record Phase(
    String name, @Nullable String progressName, Function<String, Future<Page>> work) {
  /** A step goes on for this long, so that a small job needs only one. */
  private static final Duration STEP_TIME = Duration.ofMillis(100);

  public static Phase of(String name, Supplier<Future<Page>> work) {
    return counting(name, null, work);
  }

  public static Phase counting(
      String name, @Nullable String progressName, Supplier<Future<Page>> work) {
    return new Phase(name, progressName, cursor -> work.get());
  }

  /** Does a job's next pages. */
  public static Future<Step> step(Job job, List<Phase> phases) {
    String position = job.position().isEmpty() ? phases.get(0).start() : job.position();
    return continueAt(position, phases, Map.of(), Stopwatch.createStarted());
  }

  private static Future<Step> continueAt(
      String position, List<Phase> phases, Map<String, Long> earlier, Stopwatch spent) {
    List<String> words = Splitter.on(' ').limit(2).splitToList(position);
    int index = Lists.transform(phases, Phase::name).indexOf(words.get(0));
    Phase phase = phases.get(index);
    return phase
        .work
        .apply(words.get(1))
        .compose(
            page -> {
              String following = index + 1 < phases.size() ? phases.get(index + 1).start() : null;
              String next = page.next() == null ? following : phase.name + " " + page.next();
              var step = new Step(next, phase.add(page, earlier));
              // If a later page fails, the work so far is kept, and the next step meets the
              // failure.
              return next == null || spent.elapsed().compareTo(STEP_TIME) > 0
                  ? Future.succeededFuture(step)
                  : continueAt(next, phases, step.progress(), spent).otherwise(step);
            });
  }

  private Map<String, Long> add(Page page, Map<String, Long> earlier) {
    var progress = new HashMap<>(earlier);
    if (progressName != null && page.count() > 0) {
      progress.merge(progressName, page.count(), Long::sum);
    }
    return progress;
  }

  private String start() {
    return name + " " + Page.START;
  }
}

package io.tallygate.erasure;

import com.google.common.base.Splitter;
import io.tallygate.model.Micros;
import io.tallygate.upkeep.Job;
import io.tallygate.upkeep.Jobs;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/**
 * The order to erase a user.
 *
 * @param at when it was given, in microseconds since 1970
 */
public record Erasure(String user, long at) {
  /** How far ahead a tap may be dated, which also covers the skew between clocks. */
  private static final Duration LEAD = Duration.ofMinutes(1);

  static Erasure of(Job job) {
    List<String> words = Splitter.on(' ').limit(2).splitToList(job.argument());
    return new Erasure(words.get(1), Long.parseLong(words.get(0)));
  }

  public Future<UUID> start(Jobs jobs) {
    return jobs.start(Eraser.NAME, at + " " + user);
  }

  /** The latest date of anything that the user did before the order. */
  long horizon() {
    return at + Micros.of(LEAD);
  }
}

package io.tallygate.erasure;

import com.google.common.base.Splitter;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.upkeep.Job;
import io.tallygate.upkeep.Jobs;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;

/**
 * The order to erase a user.
 *
 * @param at when it was given, in microseconds since 1970
 */
public record Erasure(String user, long at) {

  static Erasure of(Job job) {
    List<String> words = Splitter.on(' ').limit(2).splitToList(job.argument());
    return new Erasure(words.get(1), Long.parseLong(words.get(0)));
  }

  public Future<UUID> start(Jobs jobs) {
    return jobs.start(Eraser.NAME, at + " " + user);
  }

  /** The latest date of anything that the user did before the order. */
  long horizon() {
    return at + Micros.of(Reaction.MAX_LEAD);
  }
}

package io.tallygate.ops.erasure;

import com.google.common.base.Splitter;
import io.tallygate.counters.clockskew.FutureDatedTapStore;
import io.tallygate.model.Micros;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.UUID;

/** A request to erase all that a user did up to {@code at}, in microseconds since 1970. */
public record EraseRequest(String user, long at) {
  static EraseRequest of(Job job) {
    List<String> words = Splitter.on(' ').limit(2).splitToList(job.argument());
    return new EraseRequest(words.get(1), Long.parseLong(words.get(0)));
  }

  /**
   * Starts the job. A tap that has already arrived may be dated slightly in the future, so this
   * first waits for that time to pass. The erasure spares whatever the user does after it returns.
   */
  public static Future<UUID> start(Vertx vertx, JobRunner jobs, String user, String startedBy) {
    return Timeouts.after(vertx, FutureDatedTapStore.TOLERANCE)
        .compose(waited -> jobs.start(EraseJob.NAME, Micros.now() + " " + user, startedBy));
  }
}

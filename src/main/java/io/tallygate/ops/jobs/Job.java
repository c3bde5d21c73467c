package io.tallygate.ops.jobs;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A job as PostgreSQL has it.
 *
 * @param state {@code running}, {@code done} or {@code failed}
 * @param position where the next step starts, in its kind's own terms; empty at first
 * @param progress figures that the steps have added up, by name
 * @param turn rises each time a step is taken, so that a step that ends late is not recorded
 */
public record Job(
    UUID id,
    String kind,
    String argument,
    String state,
    String position,
    Map<String, Long> progress,
    long turn,
    @Nullable String error,
    Instant startedAt,
    @Nullable Instant endedAt) {

  public boolean isRunning() {
    return state.equals("running");
  }
}

package io.tallygate.ops.jobs;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A job, as stored in PostgreSQL.
 *
 * @param state {@code running}, {@code done} or {@code failed}
 * @param position where the next step starts, in a format of its handler's choice; empty at first
 * @param progress the progress counters, by name
 * @param turn rises whenever a gateway takes a step, so that a step which lost its lease is ignored
 * @param startedBy the name of the key that asked for it, if one did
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
    @Nullable String startedBy,
    Instant startedAt,
    @Nullable Instant endedAt) {
  public boolean isRunning() {
    return state.equals("running");
  }
}

package io.tallygate.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A request about one target, after its input has been validated and its caller authorised. */
public sealed interface Request {
  TargetType type();

  /** The target's id. */
  String id();

  /** The acting user, whose reactions the answer shows. */
  @Nullable String user();

  record Read(TargetType type, String id, @Nullable String user) implements Request {}

  sealed interface Write extends Request {
    Counter counter();

    Actor actor();

    /** Whether the answer waits until PostgreSQL has the change. */
    boolean durable();
  }

  /**
   * Sets the user's reaction in the counter's group, or clears it.
   *
   * @param at the time of the tap by the caller's clock, if it gave one
   */
  record React(
      TargetType type,
      String id,
      String user,
      Actor actor,
      Counter counter,
      boolean on,
      @Nullable Instant at,
      boolean durable)
      implements Write {
    public React withTime(@Nullable Instant time) {
      return new React(type, id, user, actor, counter, on, time, durable);
    }
  }

  /** Adds to a count, at most once for each {@code key}. */
  record Add(
      TargetType type,
      String id,
      @Nullable String user,
      Actor actor,
      Counter counter,
      long delta,
      @Nullable String key,
      boolean durable)
      implements Write {
    public Add madeDurable() {
      return new Add(type, id, user, actor, counter, delta, key, true);
    }
  }
}

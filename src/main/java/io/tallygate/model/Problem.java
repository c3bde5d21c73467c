package io.tallygate.model;

/**
 * An error response, in the terms of RFC 9457.
 *
 * @param code a stable name for programs to match on
 * @param detail the cause, for people
 * @param retryAfterSeconds when to try again, or 0 if waiting will not help
 */
public record Problem(int status, String code, String detail, int retryAfterSeconds)
    implements Answer {

  public static final Problem KEY_REUSED =
      of(422, "key_reused", "This idempotency key was already used with other content.");
  public static final Problem OUT_OF_RANGE =
      of(422, "out_of_range", "The count would pass ±" + Counter.MAX_COUNT + ".");
  public static final Problem REFUSED = of(422, "refused", "PostgreSQL refused this change.");
  public static final Problem TARGET_LOCKED =
      of(409, "target_locked", "This target is locked, so users cannot change it.");
  public static final Problem UNKNOWN_TARGET =
      of(404, "unknown_target", "There is no such target.");
  public static final Problem TARGET_DELETED =
      of(410, "target_deleted", "This target was deleted.");
  public static final Problem OWN_TARGET =
      of(403, "own_target", "A target's owner cannot give it this reaction.");
  public static final Problem OVERLOADED = unavailable("Too many requests are waiting.");

  public static final Problem NO_STORE = unavailable("No store can answer for this target now.");

  public static Problem of(int status, String code, String detail) {
    return new Problem(status, code, detail, 0);
  }

  /** A 503, for a fault or an overload. A write that gets one may still have been applied. */
  public static Problem unavailable(String detail) {
    return new Problem(503, "unavailable", detail, 1);
  }
}

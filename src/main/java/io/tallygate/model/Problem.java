package io.tallygate.model;

/**
 * A refusal, in the terms of RFC 9457.
 *
 * @param code a stable word for programs
 * @param detail the cause, for people
 * @param retryAfterSeconds when to try again, or 0 if waiting will not help
 */
public record Problem(int status, String code, String detail, int retryAfterSeconds)
    implements Answer {

  public static Problem of(int status, String code, String detail) {
    return new Problem(status, code, detail, 0);
  }

  /** A fault or a bound is in the way. A write may or may not have happened. */
  public static Problem unavailable(String detail) {
    return new Problem(503, "unavailable", detail, 1);
  }
}

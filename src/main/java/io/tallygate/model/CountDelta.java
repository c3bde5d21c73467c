package io.tallygate.model;

/**
 * How much a stored change added to one count.
 *
 * @param user the acting user, or empty
 * @param at when the change happened, in microseconds since 1970
 * @param comment the comment that was posted or deleted, or 0
 * @param parent the first comment of that comment's thread, or 0 if it is no reply
 */
public record CountDelta(
    Target target, int counter, String user, long delta, long at, long comment, long parent) {
  public CountDelta(Target target, int counter, String user, long delta, long at) {
    this(target, counter, user, delta, at, 0, 0);
  }
}

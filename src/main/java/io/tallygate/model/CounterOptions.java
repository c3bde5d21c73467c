package io.tallygate.model;

/**
 * Who may use a counter, and which features follow its changes.
 *
 * @param usersWrite whether a user's token may write; a service always may
 * @param publicList whether anyone may see reactors, comments and trending
 */
public record CounterOptions(
    boolean usersWrite,
    Readers read,
    boolean publicList,
    boolean durable,
    boolean trending,
    boolean events,
    boolean ownerMayReset) {

  /** Who sees a count, besides services. */
  public enum Readers {
    PUBLIC,
    OWNER,
    SERVICE
  }

  public static CounterOptions defaultsOf(CounterKind kind) {
    Readers read = kind == CounterKind.EXACT ? Readers.SERVICE : Readers.PUBLIC;
    return new CounterOptions(false, read, false, false, false, false, false);
  }
}

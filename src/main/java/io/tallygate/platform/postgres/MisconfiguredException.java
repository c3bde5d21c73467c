package io.tallygate.platform.postgres;

/** The settings disagree with PostgreSQL in a way that retrying will not fix. */
public final class MisconfiguredException extends RuntimeException {
  public MisconfiguredException(String message) {
    super(message);
  }
}

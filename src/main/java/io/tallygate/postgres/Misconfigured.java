package io.tallygate.postgres;

/** The settings disagree with PostgreSQL in a way that waiting will not mend. */
public final class Misconfigured extends RuntimeException {
  public Misconfigured(String message) {
    super(message);
  }
}

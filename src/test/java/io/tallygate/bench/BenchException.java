package io.tallygate.bench;

/** The benchmark has no figure that can be trusted. The message says why. */
final class BenchException extends RuntimeException {
  BenchException(String message) {
    super(message);
  }
}

package io.tallygate.bench;

/** A case failed, so its results cannot be trusted. The message says why. */
final class BenchException extends RuntimeException {
  BenchException(String message) {
    super(message);
  }
}

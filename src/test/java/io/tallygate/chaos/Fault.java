package io.tallygate.chaos;

/**
 * Something that can go wrong in a deployment.
 *
 * @param start breaks it
 * @param end undoes what {@link Deployment#heal} would not
 */
record Fault(String name, Destroys destroys, Runnable start, Runnable end) {
  /** Which of the two copies of an undrained write it may destroy. */
  enum Destroys {
    NEITHER,
    REDIS_COPY,
    GATEWAY_COPY
  }

  Fault(String name, Destroys destroys, Runnable start) {
    this(name, destroys, start, () -> {});
  }
}

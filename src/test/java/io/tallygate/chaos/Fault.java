package io.tallygate.chaos;

/**
 * Something that can go wrong in a deployment.
 *
 * @param start causes the fault
 * @param end undoes whatever {@link Deployment#heal} does not
 */
record Fault(String name, Destroys destroys, Runnable start, Runnable end) {
  /**
   * A write that is not drained yet has two copies: one in Redis, and one in a gateway's replay
   * buffer. This says which of them the fault may destroy.
   */
  enum Destroys {
    NEITHER,
    REDIS_COPY,
    GATEWAY_COPY
  }

  Fault(String name, Destroys destroys, Runnable start) {
    this(name, destroys, start, () -> {});
  }
}

package io.tallygate.counters.groupcommit;

import io.tallygate.model.Counter;
import io.tallygate.model.Target;

/** One counter of one target. Its writes are decided under the lock of its row. */
public record CounterKey(Target target, int counter) {
  public static CounterKey of(Counter counter, String id) {
    return new CounterKey(counter.target(id), counter.id());
  }

  /** The target's id. */
  public String id() {
    return target.id();
  }
}

package io.tallygate.decided;

import io.tallygate.model.Counter;
import io.tallygate.model.Target;
import io.tallygate.model.TargetType;

/** One counter of one target. Its row is the lock under which its writes are decided. */
public record Account(Target target, int counter) {
  public static Account of(TargetType type, String id, Counter counter) {
    return new Account(type.target(id), counter.id());
  }

  /** The target's id. */
  public String id() {
    return target.id();
  }
}

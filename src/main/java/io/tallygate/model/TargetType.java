package io.tallygate.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A declared type, such as {@code post}, with its counters in the order of declaration.
 *
 * @param isUserType whether its ids are users, so that each target is owned by its namesake
 */
public record TargetType(int id, String name, List<Counter> counters, boolean isUserType) {

  public static TargetType of(String name, List<Counter> counters) {
    return new TargetType(NameHash.of("type", name), name, List.copyOf(counters), false);
  }

  public TargetType asUserType() {
    return new TargetType(id, name, counters, true);
  }

  public Target target(String targetId) {
    return new Target(id, targetId);
  }

  /** A type has at most one counter of comments. */
  public @Nullable Counter comments() {
    for (Counter counter : counters) {
      if (counter.kind() == CounterKind.COMMENTS) {
        return counter;
      }
    }
    return null;
  }

  public @Nullable Counter counter(String counterName) {
    for (Counter counter : counters) {
      if (counter.name().equals(counterName)) {
        return counter;
      }
    }
    return null;
  }
}

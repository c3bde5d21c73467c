package io.tallygate.model;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every declared type, by name. */
public final class TypeRegistry {
  private final Map<String, TargetType> all = new LinkedHashMap<>();

  private final TargetType userType;

  /** Throws {@link IllegalArgumentException} if two names get the same number. */
  public TypeRegistry(List<TargetType> declared, String userTypeName) {
    var owners = new HashMap<>(Map.of(TargetAccess.COUNTER, "a reserved name"));
    for (TargetType type : declared) {
      all.put(type.name(), type.name().equals(userTypeName) ? type.asUserType() : type);
      claim(owners, type.id(), "type " + type.name());
      for (Counter counter : type.counters()) {
        claim(owners, counter.id(), "counter " + type.name() + "." + counter.name());
        claim(owners, counter.groupId(), "group " + type.name() + "." + counter.group());
      }
    }
    userType = all.getOrDefault(userTypeName, TargetType.of(userTypeName, List.of()).asUserType());
  }

  /** The type whose ids are users. It has no counters if it is not declared. */
  public TargetType userType() {
    return userType;
  }

  private static void claim(Map<Integer, String> owners, int number, String name) {
    String owner = owners.putIfAbsent(number, name);
    if (owner != null && !owner.equals(name)) {
      throw new IllegalArgumentException(
          owner + " and " + name + " hash to the same number; rename one of them");
    }
  }

  public @Nullable TargetType type(String name) {
    return all.get(name);
  }

  public Stream<Counter> counters() {
    return all.values().stream().flatMap(type -> type.counters().stream());
  }

  /** Whether a caller with no credentials may write to some counter. */
  public boolean takesVisitors() {
    return counters().anyMatch(each -> each.options().write() == CounterOptions.Writers.ANYONE);
  }

  public List<TargetType> all() {
    return List.copyOf(all.values());
  }
}

package io.tallygate.config;

import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.CounterOptions.Readers;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the {@code types} section, which declares the counters. */
final class TypesSection {
  private static final int MAX_COUNTERS = 64;
  private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,63}");
  private static final String NAME_RULE =
      "a name is a letter and then up to 63 letters, digits, _ or -, all in ASCII";

  private enum Writers {
    USERS,
    SERVICE
  }

  private enum Listers {
    PUBLIC,
    SERVICE
  }

  private TypesSection() {}

  static TypeRegistry read(Section types) {
    if (types.keys().isEmpty()) {
      return builtIn();
    }
    var declared = types.keys().stream().map(name -> type(name, named(types, name))).toList();
    try {
      return new TypeRegistry(declared);
    } catch (IllegalArgumentException clash) {
      throw new SettingsException("types: " + clash.getMessage());
    }
  }

  private static TypeRegistry builtIn() {
    var usersWrite = new CounterOptions(true, Readers.PUBLIC, false, false, false, false, false);
    var counters =
        List.of(
            Counter.of("post", "like", CounterKind.REACTION, "vote", usersWrite),
            Counter.of("post", "dislike", CounterKind.REACTION, "vote", usersWrite),
            Counter.of("post", "collect", CounterKind.REACTION, "collect", usersWrite),
            Counter.of("post", "view", CounterKind.TALLY, "view", usersWrite));
    return new TypeRegistry(List.of(TargetType.of("post", counters)));
  }

  private static Section named(Section parent, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new SettingsException(parent.path() + " declares \"" + name + "\": " + NAME_RULE);
    }
    if (parent.holdsValue(name)) {
      throw parent.list(name).invalid("declare counters in the form like: { kind: reaction }");
    }
    return parent.section(name);
  }

  private static TargetType type(String name, Section type) {
    int size = type.keys().size();
    if (size < 1 || size > MAX_COUNTERS) {
      throw new SettingsException(
          type.path() + " has " + size + " counters: expected 1 to " + MAX_COUNTERS);
    }
    var counters = type.keys().stream().map(key -> counter(name, key, named(type, key))).toList();
    checkOneCommentsCounter(type, counters);
    checkGroupsHoldOnlyReactions(type, counters);
    return TargetType.of(name, counters);
  }

  private static void checkOneCommentsCounter(Section type, List<Counter> counters) {
    var names =
        counters.stream().filter(c -> c.kind() == CounterKind.COMMENTS).map(Counter::name).toList();
    if (names.size() > 1) {
      Value second = type.section(names.get(1)).value("kind");
      throw second.invalid("a type has at most one such counter, and " + names.get(0) + " is one");
    }
  }

  /** A counter's own group bears its name, so a reaction could otherwise join a tally's. */
  private static void checkGroupsHoldOnlyReactions(Section type, List<Counter> counters) {
    for (Counter counter : counters) {
      Value group = type.section(counter.name()).value("group");
      if (counters.stream()
          .anyMatch(
              other -> other.kind() != CounterKind.REACTION && other.name().equals(group.text()))) {
        throw group.invalid("that is the name of a counter which is not a reaction");
      }
    }
  }

  private static Counter counter(String type, String name, Section counter) {
    counter.allowOnly(
        "kind", "group", "write", "read", "list", "durable", "trending", "events", "ownerMayReset");
    CounterKind kind = counter.value("kind").oneOf(CounterKind.class);
    return Counter.of(
        type, name, kind, group(counter.value("group"), name, kind), options(counter, kind));
  }

  private static String group(Value group, String counterName, CounterKind kind) {
    if (!group.isGiven()) {
      return counterName;
    }
    if (kind != CounterKind.REACTION) {
      throw group.invalid("only a reaction has a group");
    }
    if (!NAME.matcher(group.text()).matches()) {
      throw group.invalid(NAME_RULE);
    }
    return group.text();
  }

  private static CounterOptions options(Section counter, CounterKind kind) {
    Value ownerMayReset = counter.value("ownerMayReset");
    if (ownerMayReset.flag() && kind != CounterKind.EXACT) {
      throw ownerMayReset.invalid("only an exact counter can be reset");
    }
    return new CounterOptions(
        counter.value("write").orElse("service").oneOf(Writers.class) == Writers.USERS,
        counter
            .value("read")
            .orElse(CounterOptions.defaultsOf(kind).read().name())
            .oneOf(Readers.class),
        counter.value("list").orElse("service").oneOf(Listers.class) == Listers.PUBLIC,
        counter.value("durable").flag(),
        counter.value("trending").flag(),
        counter.value("events").flag(),
        ownerMayReset.flag());
  }
}

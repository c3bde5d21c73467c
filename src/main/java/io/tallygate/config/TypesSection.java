package io.tallygate.config;

import static io.tallygate.config.SettingsException.invalid;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.CounterOptions.Readers;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import java.util.List;
import java.util.Map;

/** The {@code types} section of the file, which maps each type's name to its counters. */
record TypesSection(@JsonValue Map<String, Map<String, CounterSection>> types)
    implements Setting.Builder {
  static final String NAME_RULE =
      "a name is a letter and then up to 63 letters, digits, _ or -, all in ASCII";
  private static final int MAX_COUNTERS = 64;

  static boolean isName(String name) {
    return name.matches("[A-Za-z][A-Za-z0-9_-]{0,63}");
  }

  @Override
  public TypeRegistry build() {
    var declared = types.keySet().stream().map(this::type).toList();
    try {
      return new TypeRegistry(declared.isEmpty() ? List.of(defaultType()) : declared);
    } catch (IllegalArgumentException hashCollision) {
      throw new SettingsException(": " + hashCollision.getMessage());
    }
  }

  private static TargetType defaultType() {
    var usersWrite = new CounterOptions(true, Readers.PUBLIC, false, false, false, false, false);
    return TargetType.of(
        "post",
        List.of(
            Counter.of("post", "like", CounterKind.REACTION, "vote", usersWrite),
            Counter.of("post", "dislike", CounterKind.REACTION, "vote", usersWrite),
            Counter.of("post", "collect", CounterKind.REACTION, "collect", usersWrite),
            Counter.of("post", "view", CounterKind.TALLY, "view", usersWrite)));
  }

  private TargetType type(String type) {
    checkName("", type);
    Map<String, CounterSection> sections = requireNonNullElse(types.get(type), Map.of());
    if (sections.isEmpty() || sections.size() > MAX_COUNTERS) {
      throw new SettingsException(
          type, " has " + sections.size() + " counters: expected 1 to " + MAX_COUNTERS);
    }
    var counters = sections.keySet().stream().map(name -> counter(type, name, sections)).toList();
    checkOneCommentsCounter(type, counters);
    return TargetType.of(type, counters);
  }

  private static Counter counter(String type, String name, Map<String, CounterSection> sections) {
    checkName(type, name);
    CounterSection counter = sections.get(name);
    if (counter == null) {
      throw invalid(type + "." + name + ".kind", "", ValueParsers.expected(CounterKind.class));
    }
    // A counter's default group has the counter's name, so a reaction could join a tally's group.
    CounterSection namesake = sections.get(counter.group());
    if (namesake != null && namesake.kind() != CounterKind.REACTION) {
      String reason = "that is the name of a counter which is not a reaction";
      throw invalid(type + "." + name + ".group", counter.group(), reason);
    }
    return counter.toCounter(type, name);
  }

  private static void checkName(String parent, String name) {
    if (!isName(name)) {
      throw new SettingsException(parent, " declares \"" + name + "\": " + NAME_RULE);
    }
  }

  private static void checkOneCommentsCounter(String type, List<Counter> counters) {
    var names =
        counters.stream().filter(c -> c.kind() == CounterKind.COMMENTS).map(Counter::name).toList();
    if (names.size() > 1) {
      String reason = "a type has at most one such counter, and " + names.get(0) + " is one";
      throw invalid(type + "." + names.get(1) + ".kind", "comments", reason);
    }
  }
}

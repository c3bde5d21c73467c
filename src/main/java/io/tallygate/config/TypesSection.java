package io.tallygate.config;

import static io.tallygate.config.SettingsException.invalid;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.CounterName;
import io.tallygate.model.CounterOptions.Readers;
import io.tallygate.model.Rollup;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The {@code types} section of the file, which maps each type's name to its counters. */
record TypesSection(@JsonValue Map<String, Map<String, CounterSection>> types)
    implements Setting.Builder {
  static final String NAME_RULE =
      "a name is a letter and then up to 63 letters, digits, _ or -, all in ASCII";
  private static final int MAX_COUNTERS = 64;

  static final Map<String, ?> BUILT_IN =
      Map.of(
          "post",
          ImmutableMap.of(
              "like", Map.of("kind", "reaction", "group", "vote", "write", "users"),
              "dislike", Map.of("kind", "reaction", "group", "vote", "write", "users"),
              "collect", Map.of("kind", "reaction", "write", "users"),
              "view", Map.of("kind", "tally", "write", "users", "oncePer", "1h")));

  static boolean isName(String name) {
    return name.matches("[A-Za-z][A-Za-z0-9_-]{0,63}");
  }

  /** {@link Settings} then names the user type, which is a setting of its own. */
  @Override
  public TypeRegistry build() {
    if (types.isEmpty()) {
      return SettingsBinder.bind(BUILT_IN, TypesSection.class, Map.of()).build();
    }
    try {
      return new TypeRegistry(types.keySet().stream().map(this::type).toList(), "");
    } catch (IllegalArgumentException hashCollision) {
      throw new SettingsException(": " + hashCollision.getMessage());
    }
  }

  /** Marks the user type, and checks the options that depend on it. */
  static TypeRegistry withUserType(TypeRegistry types, String userType) {
    SettingsException.require(isName(userType), "userType", userType, NAME_RULE);
    for (Counter counter : types.counters().toList()) {
      CounterName likes = counter.options().likes();
      if (likes != null && likes.type().equals(userType)) {
        throw invalid(
            "types." + counter.type() + "." + counter.name() + ".likes",
            likes.type() + "." + likes.counter(),
            "the ids of the user type are users, and not comments");
      }
      if (counter.kind() == CounterKind.ROLLUP && !counter.type().equals(userType)) {
        throw invalid(
            "types." + counter.type() + "." + counter.name() + ".kind",
            "rollup",
            "only the user type has rollups, and userType is " + userType);
      }
    }
    return types.userType().name().equals(userType)
        ? types
        : new TypeRegistry(types.all(), userType);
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

  private Counter counter(String type, String name, Map<String, CounterSection> sections) {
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
    return counter.kind() == CounterKind.ROLLUP
        ? rollup(type, name, counter)
        : counter.toCounter(type, name, counter.readers(), Rollup.NONE, likes(type, name, counter));
  }

  private @Nullable CounterName likes(String type, String name, CounterSection comments) {
    if (comments.likes().isEmpty()) {
      return null;
    }
    String key = type + "." + name + ".likes";
    CounterKind kind = source(key, comments.likes()).kind();
    SettingsException.require(
        kind == CounterKind.REACTION || kind == CounterKind.TALLY,
        key,
        comments.likes(),
        "that is not a reaction or a tally");
    CounterName likes = nameOf(comments.likes());
    boolean hasComments =
        requireNonNull(types.get(likes.type())).values().stream()
            .anyMatch(each -> each != null && each.kind() == CounterKind.COMMENTS);
    SettingsException.require(
        !hasComments,
        key,
        comments.likes(),
        "its type stands for comments, so it cannot have comments itself");
    return likes;
  }

  /** Unless it says otherwise, a rollup is as private as the most private count that it adds up. */
  private Counter rollup(String type, String name, CounterSection rollup) {
    var readers = EnumSet.of(Readers.PUBLIC);
    var given = new TreeSet<Integer>();
    var received = new TreeSet<Integer>();
    for (String source : rollup.given()) {
      String key = type + "." + name + ".given";
      CounterSection found = source(key, source);
      SettingsException.require(
          found.kind() == CounterKind.REACTION, key, source, "that is not a reaction");
      readers.add(found.readers());
      given.add(nameOf(source).id());
    }
    for (String source : rollup.received()) {
      readers.add(source(type + "." + name + ".received", source).readers());
      received.add(nameOf(source).id());
    }
    return rollup.toCounter(
        type,
        name,
        requireNonNullElse(rollup.read(), Collections.max(readers)),
        new Rollup(List.copyOf(given), List.copyOf(received)),
        null);
  }

  /** Finds the counter that an option names as {@code type.counter}. */
  private CounterSection source(String key, String name) {
    List<String> parts = Splitter.on('.').splitToList(name);
    Map<String, CounterSection> counters = parts.size() == 2 ? types.get(parts.get(0)) : null;
    CounterSection found = counters == null ? null : counters.get(parts.get(1));
    if (found == null) {
      throw invalid(key, name, "expected a declared counter after its type, such as post.like");
    }
    SettingsException.require(
        found.kind() != CounterKind.ROLLUP, key, name, "that is a rollup itself");
    return found;
  }

  private static CounterName nameOf(String source) {
    int dot = source.indexOf('.');
    return new CounterName(source.substring(0, dot), source.substring(dot + 1));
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

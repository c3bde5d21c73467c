package io.tallygate.model;

/**
 * One declared counter of a type.
 *
 * @param group a user holds at most one reaction of a group on a target
 */
public record Counter(
    int id,
    String name,
    CounterKind kind,
    int typeId,
    String type,
    int groupId,
    String group,
    CounterOptions options) {

  /** The limit of a count, either side of zero. JSON and Lua keep no larger integer exact. */
  public static final long MAX_COUNT = (1L << 53) - 1;

  public static Counter of(
      String type, String name, CounterKind kind, String group, CounterOptions options) {
    return new Counter(
        idOf(type, name),
        name,
        kind,
        NameHash.of("type", type),
        type,
        groupIdOf(type, group),
        group,
        options);
  }

  public static int idOf(String type, String name) {
    return NameHash.of("counter", type, name);
  }

  public static int groupIdOf(String type, String group) {
    return NameHash.of("group", type, group);
  }

  /** The target of this counter's type that has the given id. */
  public Target target(String targetId) {
    return new Target(typeId, targetId);
  }
}

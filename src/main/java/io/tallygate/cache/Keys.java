package io.tallygate.cache;

import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The names of a partition's keys, in the order that the scripts take them. */
final class Keys {
  private Keys() {}

  /** The state and the stream. */
  static List<String> of(Partition partition) {
    return of(partition, List.of());
  }

  /** The same, and then for each target its hash, its doubtful hash and its sieve. */
  static List<String> of(Partition partition, Collection<Target> targets) {
    var keys = new ArrayList<String>(2 + 3 * targets.size());
    keys.add(partition.key("state"));
    keys.add(partition.key("changes"));
    String hashes = targetPrefix(partition);
    String doubtful = doubtfulPrefix(partition);
    String sieves = partition.key("s:");
    for (Target target : targets) {
      String name = target.type() + ":" + target.id();
      keys.add(hashes + name);
      keys.add(doubtful + name);
      keys.add(sieves + name);
    }
    return keys;
  }

  static String targetPrefix(Partition partition) {
    return partition.key("t:");
  }

  static String doubtfulPrefix(Partition partition) {
    return partition.key("d:");
  }

  /** The target that a key names, given what follows the prefix. */
  static Target target(String name) {
    int colon = name.indexOf(':');
    return new Target(Integer.parseInt(name, 0, colon, 10), name.substring(colon + 1));
  }
}

package io.tallygate.counters.cache;

import io.tallygate.model.Target;
import io.tallygate.platform.redis.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The names of a partition's keys, in the order that the scripts take them. */
final class RedisKeys {
  private RedisKeys() {}

  static String state(Partition partition) {
    return partition.key("state");
  }

  /** The state and the stream. */
  static List<String> of(Partition partition) {
    return List.of(state(partition), partition.key("changes"));
  }

  /** The state, the stream, and the set of the owner's gateways. */
  static List<String> ofOwner(Partition partition) {
    return Stream.concat(of(partition).stream(), Stream.of(gateways(partition))).toList();
  }

  static String gateways(Partition partition) {
    return partition.key("gateways");
  }

  /** The state, the stream, the scratch key, and the targets' hashes, overlays and filters. */
  static List<String> of(Partition partition, Collection<Target> targets) {
    var keys = new ArrayList<String>(3 + 3 * targets.size());
    keys.addAll(of(partition));
    keys.add(scratch(partition));
    for (String prefix :
        List.of(targetPrefix(partition), partition.key("d:"), filterPrefix(partition))) {
      for (Target target : targets) {
        keys.add(key(prefix, target));
      }
    }
    return keys;
  }

  static String scratch(Partition partition) {
    return partition.key("scratch");
  }

  static String targetPrefix(Partition partition) {
    return partition.key("t:");
  }

  static String filterPrefix(Partition partition) {
    return partition.key("s:");
  }

  static String key(String prefix, Target target) {
    return target.isUnsplit()
        ? prefix + target.type() + ":" + target.id()
        : prefix + target.type() + "/" + target.shard() + ":" + target.id();
  }

  static boolean isTarget(String key) {
    return key.startsWith("t:", startOfName(key));
  }

  /** Parses the key of a target. */
  static Target target(String key) {
    int type = key.indexOf(':', startOfName(key)) + 1;
    int colon = key.indexOf(':', type);
    int slash = key.lastIndexOf('/', colon);
    String id = key.substring(colon + 1);
    return slash < type
        ? new Target(Integer.parseInt(key, type, colon, 10), id)
        : new Target(
            Integer.parseInt(key, type, slash, 10), id, Long.parseLong(key, slash + 1, colon, 10));
  }

  /** The part of a key that names its partition. */
  static String prefixOf(String key) {
    return key.substring(0, startOfName(key));
  }

  /** Where the partition's prefix ends. */
  private static int startOfName(String key) {
    return key.indexOf('}') + "}:".length();
  }
}

package io.tallygate.counters.cache;

import com.google.common.base.Splitter;
import io.tallygate.model.Target;
import io.tallygate.platform.redis.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The names of a partition's keys, in the order that the scripts take them. */
final class RedisKeys {
  private RedisKeys() {}

  /** The state and the stream. */
  static List<String> of(Partition partition) {
    return List.of(partition.key("state"), partition.key("changes"));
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
        List.of(targetPrefix(partition), partition.key("d:"), partition.key("s:"))) {
      for (Target target : targets) {
        keys.add(of(prefix, target));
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

  static String of(String prefix, Target target) {
    return target.isUnsplit()
        ? prefix + target.type() + ":" + target.id()
        : prefix + target.type() + "/" + target.shard() + ":" + target.id();
  }

  /** Parses the key of a target. */
  static Target target(String prefix, String key) {
    String name = key.substring(prefix.length());
    int colon = name.indexOf(':');
    List<String> numbers = Splitter.on('/').splitToList(name.substring(0, colon));
    long shard = numbers.size() == 1 ? Target.UNSPLIT : Long.parseLong(numbers.get(1));
    return new Target(Integer.parseInt(numbers.get(0)), name.substring(colon + 1), shard);
  }
}

package io.tallygate.platform.redis;

import io.tallygate.platform.redis.MasterDiscovery.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The partitions, and the master of each slot, as of one moment.
 *
 * @param masters has only the present partitions, and of those only the ones that a node serves
 */
record Routing(
    List<Partition> partitions, Map<Range, RedisNode> slots, Map<Partition, RedisNode> masters) {

  static Routing of(List<Partition> partitions, Map<Range, RedisNode> slots) {
    var masters = new HashMap<Partition, RedisNode>();
    for (Partition partition : partitions) {
      RedisNode master = find(slots, partition.slot());
      if (master != null) {
        masters.put(partition, master);
      }
    }
    return new Routing(partitions, slots, masters);
  }

  /** Also finds the master of a partition that has been replaced, whose keys must be deleted. */
  @Nullable RedisNode masterOf(Partition partition) {
    RedisNode master = masters.get(partition);
    return master == null ? find(slots, partition.slot()) : master;
  }

  private static @Nullable RedisNode find(Map<Range, RedisNode> slots, int slot) {
    for (var entry : slots.entrySet()) {
      if (entry.getKey().first() <= slot && slot <= entry.getKey().last()) {
        return entry.getValue();
      }
    }
    return null;
  }
}

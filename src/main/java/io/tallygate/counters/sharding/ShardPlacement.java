package io.tallygate.counters.sharding;

import io.tallygate.model.Target;
import io.tallygate.platform.redis.RedisTopology;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Picks the partitions of a target's shards, so that each node gets its turn before any gets two.
 */
record ShardPlacement(RedisTopology topology) {
  int nodes() {
    return partitionsByNode().size();
  }

  /** Each target starts at a node of its own, because its first shard has a little more to do. */
  List<Integer> partitionsFor(Target target, int shards) {
    List<List<Integer>> nodes = partitionsByNode();
    int start = target.partitionHash() / 2;
    return IntStream.range(start, start + shards)
        .mapToObj(
            turn -> {
              List<Integer> partitions = nodes.get(turn % nodes.size());
              return partitions.get(turn / nodes.size() % partitions.size());
            })
        .toList();
  }

  private List<List<Integer>> partitionsByNode() {
    return topology.isConfigured() ? topology.partitionsByNode() : List.of(List.of(0));
  }
}

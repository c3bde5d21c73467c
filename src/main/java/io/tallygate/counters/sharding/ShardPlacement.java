package io.tallygate.counters.sharding;

import io.tallygate.model.Target;
import io.tallygate.platform.redis.RedisTopology;
import java.util.ArrayList;
import java.util.List;

/** Picks the partitions of a target's shards, so that no node gets two before each has one. */
record ShardPlacement(RedisTopology topology) {
  int nodes() {
    return partitionsByNode().size();
  }

  /** The first shard has a little more to do, so different targets start at different nodes. */
  List<Integer> partitionsFor(Target target, int shards) {
    List<List<Integer>> nodes = partitionsByNode();
    int start = target.partitionHash() / 2;
    var chosen = new ArrayList<Integer>();
    for (int turn = start; turn < start + shards; turn++) {
      List<Integer> partitions = nodes.get(turn % nodes.size());
      chosen.add(partitions.get(turn / nodes.size() % partitions.size()));
    }
    return chosen;
  }

  private List<List<Integer>> partitionsByNode() {
    return topology.isConfigured() ? topology.partitionsByNode() : List.of(List.of(0));
  }
}

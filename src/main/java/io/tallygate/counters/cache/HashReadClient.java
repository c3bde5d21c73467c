package io.tallygate.counters.cache;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Target;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.ReadReplies;
import io.tallygate.platform.redis.RedisTopology;
import io.tallygate.platform.redis.TrackingClient;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Reads cached targets with plain commands for one event loop, and fills its near cache. */
public final class HashReadClient {
  private final NearCache near;
  private final TrackingClient redis;

  public HashReadClient(RedisTopology topology, NearCache near) {
    this.near = near;
    this.redis = topology.newTrackingClient(near);
  }

  /**
   * Fills in the reads that Redis can answer. The watermarks come last, to validate both them and
   * the near cache. Only one call for a partition may be in flight.
   */
  public Future<Watermarks> read(Partition partition, List<HashRead> reads) {
    String hashPrefix = RedisKeys.targetPrefix(partition);
    String filterPrefix = RedisKeys.filterPrefix(partition);
    var commands = new ArrayList<List<String>>(reads.size());
    var memberCommands = new ArrayList<List<String>>();
    var withMembers = new ArrayList<Target>();
    for (HashRead read : reads) {
      Target target = read.target();
      String key = RedisKeys.key(hashPrefix, target);
      commands.add(read.command(key));
      TargetCopy copy = near.getOrAdd(target);
      copy.startHeaderRead();
      if (copy.countLookupAndCheckBreakEven()) {
        withMembers.add(target);
        memberCommands.add(copy.startMembersRead(key, RedisKeys.key(filterPrefix, target)));
      }
    }
    commands.addAll(memberCommands);
    return redis.read(
        partition,
        commands,
        Watermarks.call(partition),
        replies -> fillIn(partition, reads, withMembers, replies));
  }

  private Watermarks fillIn(
      Partition partition, List<HashRead> reads, List<Target> withMembers, ReadReplies replies) {
    Watermarks watermarks =
        replies.hasError()
            ? Watermarks.INVALID
            : Watermarks.of(requireNonNull(replies.last().bytes(0)));
    if (!watermarks.isValid()) {
      return watermarks;
    }
    near.validate(partition, watermarks, replies.tracked());
    var next = replies.all().iterator();
    for (HashRead read : reads) {
      TargetHeader header = read.read(next.next(), watermarks.epoch());
      near.update(read.target(), copy -> copy.takeHeader(header));
    }
    for (Target target : withMembers) {
      var members = next.next();
      near.update(target, copy -> copy.takeMembers(members));
    }
    return watermarks;
  }
}

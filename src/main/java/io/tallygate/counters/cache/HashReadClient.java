package io.tallygate.counters.cache;

import static java.util.Objects.requireNonNull;

import io.tallygate.counters.cache.TargetCopy.MembersRead;
import io.tallygate.model.Target;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.ReadReplies;
import io.tallygate.platform.redis.RedisTopology;
import io.tallygate.platform.redis.RespReply;
import io.tallygate.platform.redis.TrackingClient;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads cached targets with plain commands for one event loop, and fills its near cache. */
public final class HashReadClient {
  /** Bounds a reply, and how far it can take the near cache past its size. */
  private static final int MAX_MEMBERS_READS = 8;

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
  public Future<Watermarks> read(Partition partition, Collection<HashRead> reads) {
    String hashPrefix = RedisKeys.targetPrefix(partition);
    String filterPrefix = RedisKeys.filterPrefix(partition);
    var commands = new ArrayList<List<String>>(reads.size());
    var membersReads = new LinkedHashMap<Target, MembersRead>();
    for (HashRead read : reads) {
      Target target = read.target();
      String key = RedisKeys.key(hashPrefix, target);
      commands.add(read.command(key));
      TargetCopy copy = near.getOrAdd(target);
      copy.startRefresh();
      if (read.hasUsers()
          && membersReads.size() < MAX_MEMBERS_READS
          && copy.countLookupAndCheckBreakEven()) {
        membersReads.put(target, copy.startMembersRead(key, RedisKeys.key(filterPrefix, target)));
      }
    }
    membersReads.values().forEach(read -> commands.add(read.command()));
    return redis.read(
        partition,
        commands,
        Watermarks.call(partition),
        replies -> fillIn(partition, reads, membersReads, replies));
  }

  private Watermarks fillIn(
      Partition partition,
      Collection<HashRead> reads,
      Map<Target, MembersRead> membersReads,
      ReadReplies replies) {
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
      read.take(next.next(), watermarks.epoch(), near);
    }
    membersReads.forEach(
        (target, read) -> {
          RespReply members = next.next();
          near.update(target, copy -> copy.takeMembers(read, members));
        });
    return watermarks;
  }
}

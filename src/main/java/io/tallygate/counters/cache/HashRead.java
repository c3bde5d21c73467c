package io.tallygate.counters.cache;

import io.tallygate.model.BloomHash;
import io.tallygate.model.RunningTargetState;
import io.tallygate.model.SnapshotQuery.Scope;
import io.tallygate.model.Target;
import io.tallygate.platform.redis.Partition;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read of one target with a plain HMGET, which costs Redis a fraction of what a script does. */
public final class HashRead {
  private static final byte[] HEADER_FIELD = {};

  private final Target target;
  private final List<String> users;
  private @Nullable Found found;

  public HashRead(Target target, List<String> users) {
    this.target = target;
    this.users = users;
  }

  /** A cached target's counts, and the reactions of those users who have a record. */
  public static final class Found {
    private final Target target;
    private final boolean complete;
    private final long lease;
    private final int scale;
    private final RunningTargetState state;

    private Found(Target target, TargetHeader header) {
      this.target = target;
      this.complete = header.isComplete();
      this.lease = header.lease();
      this.scale = header.usableFilterScale();
      this.state = header.state();
    }

    public RunningTargetState state() {
      return state;
    }

    /** Whether the state is right about this user. If not, it shows them as having no reaction. */
    public boolean knows(String user) {
      return complete || state.hasUser(user);
    }

    /** Returns null unless the target has a Bloom filter that could prove the user new. */
    public @Nullable BloomFilterProbe probe(Partition partition, String user) {
      return scale == 0
          ? null
          : new BloomFilterProbe(target, partition.index(), lease, scale, BloomHash.of(user));
    }

    /** What the script would reply about an unknown user. */
    public CacheHitOrMiss.Miss miss() {
      return new CacheHitOrMiss.Miss(target, Scope.NAMED_MEMBERS, lease);
    }
  }

  /** The result, or null if the cache lacked the target. */
  public @Nullable Found found() {
    return found;
  }

  Request request(String prefix) {
    Request read = Request.cmd(Command.HMGET).arg(RedisKeys.of(prefix, target)).arg(HEADER_FIELD);
    users.forEach(read::arg);
    return read;
  }

  /** The epoch must be one that was still valid after the HMGET. */
  void read(Response fields, long epoch) {
    TargetHeader header = fields.get(0) == null ? null : new TargetHeader(fields.get(0).toBytes());
    if (header == null || !header.isLoadedIn(epoch)) {
      return;
    }
    found = new Found(target, header);
    for (int i = 0; i < users.size(); i++) {
      Response record = fields.get(1 + i);
      if (record != null) {
        found.state.setReactions(users.get(i), MemberRecords.reactions(record.toBytes()));
      }
    }
  }
}

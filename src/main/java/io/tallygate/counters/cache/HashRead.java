package io.tallygate.counters.cache;

import io.tallygate.model.RunningTargetState;
import io.tallygate.model.SnapshotQuery.Scope;
import io.tallygate.model.Target;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RespReply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read of one target with a plain HMGET, which costs Redis a fraction of what a script does. */
public final class HashRead {
  private static final String HEADER_FIELD = "";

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
    private final TargetHeader header;
    private final RunningTargetState state;

    private Found(Target target, TargetHeader header) {
      this.target = target;
      this.header = header;
      this.state = header.state();
    }

    public RunningTargetState state() {
      return state;
    }

    /** Whether the state is right about this user. If not, it shows them as having no reaction. */
    public boolean knows(String user) {
      return header.isComplete() || state.hasUser(user);
    }

    /** Returns null unless the target has a Bloom filter that could prove the user new. */
    public @Nullable BloomFilterProbe probe(Partition partition, long userHash) {
      int scale = header.usableFilterScale();
      return scale == 0
          ? null
          : new BloomFilterProbe(
              target, partition.index(), header.epoch(), header.lease(), scale, userHash);
    }

    /** What the script would reply about an unknown user. */
    public CacheHitOrMiss.Miss miss() {
      return new CacheHitOrMiss.Miss(target, Scope.NAMED_MEMBERS, header.lease());
    }
  }

  /** The result, or null if the cache lacked the target. */
  public @Nullable Found found() {
    return found;
  }

  Target target() {
    return target;
  }

  List<String> command(String key) {
    var words = new ArrayList<String>(3 + users.size());
    Collections.addAll(words, "HMGET", key, HEADER_FIELD);
    words.addAll(users);
    return words;
  }

  /**
   * Takes the reply, and returns the target's header if it was found.
   *
   * @param epoch one that was still valid after the HMGET
   */
  @Nullable TargetHeader read(RespReply fields, long epoch) {
    byte[] packed = fields.bytes(0);
    TargetHeader header = packed == null ? null : new TargetHeader(packed);
    if (header == null || !header.isLoadedIn(epoch)) {
      return null;
    }
    found = new Found(target, header);
    for (int i = 0; i < users.size(); i++) {
      byte[] record = fields.bytes(1 + i);
      if (record != null) {
        found.state.setReactions(users.get(i), MemberRecords.reactions(record));
      }
    }
    return header;
  }
}

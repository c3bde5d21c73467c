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
  private final List<String> users = new ArrayList<>();
  private @Nullable Found found;

  public HashRead(Target target) {
    this.target = target;
  }

  /** Also asks for this user's record, if there is a user. */
  public void add(@Nullable String user) {
    if (user != null) {
      users.add(user);
    }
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
      int scale = header.filterScale();
      return scale == 0 || !header.hasAllPendingRecords()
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

  boolean hasUsers() {
    return !users.isEmpty();
  }

  List<String> command(String key) {
    var words = new ArrayList<String>(4 + users.size());
    Collections.addAll(words, "HMGET", key, HEADER_FIELD, NewestMembers.FIELD);
    words.addAll(users);
    return words;
  }

  /**
   * Takes the reply, and passes it on to the near cache.
   *
   * @param epoch one that was still valid after the HMGET
   */
  void take(RespReply fields, long epoch, NearCache near) {
    byte[] packed = fields.bytes(0);
    TargetHeader header = packed == null ? null : new TargetHeader(packed);
    if (header == null || !header.isLoadedIn(epoch)) {
      near.update(target, TargetCopy::clear);
      return;
    }
    near.update(target, copy -> copy.takeHeader(header, fields.bytes(1)));
    found = new Found(target, header);
    for (int i = 0; i < users.size(); i++) {
      byte[] record = fields.bytes(2 + i);
      if (record != null) {
        found.state.setReactions(users.get(i), MemberRecords.reactions(record));
      }
    }
  }
}

package io.tallygate.counters.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.model.BloomHash;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetType;
import io.tallygate.platform.redis.RespReply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link NearCache} holds of one target: its header, and a Bloom filter of all its
 * members. Each part is dropped when Redis reports a change to the key that it came from. It is
 * taken only if no such report came between the request and the end of its batch.
 */
public final class TargetCopy {
  private static final int OVERHEAD_BYTES = 400;

  /** Larger sets of members take too long to read. Their users are read from Redis each time. */
  private static final int MAX_FILTER_SCALE = 14;

  private static final int MAX_RECORDS = 512;

  /** How much of a filter, or how many names, cost about as much to read as one HMGET. */
  private static final int WORDS_PER_HMGET = 512;

  private static final int RECORDS_PER_HMGET = 16;

  private @Nullable TargetHeader header;
  private @Nullable ImmutableLongArray counts;
  private TargetAccess access = TargetAccess.DEFAULT;
  private boolean awaitsHeader;

  private @Nullable BloomFilter members;

  /** The header that the target had when its members were asked for. */
  private @Nullable TargetHeader membersHeader;

  /** The HMGETs that a copy of the members would have saved. */
  private int lookups;

  /** Whether this copy is all that an anonymous read needs. */
  public boolean hasCounts() {
    return header != null;
  }

  /** Whether it also proves that the user with this {@link BloomHash} has no reaction. */
  public boolean provesNew(long userHash) {
    return header != null && members != null && !members.mayContain(userHash);
  }

  /** Returns null unless the header is still here. */
  public @Nullable ImmutableLongArray counts(TargetType type) {
    if (header == null) {
      return null;
    }
    if (counts == null) {
      counts = header.state().counts(type);
    }
    return counts;
  }

  /** It is as new as the {@link #counts}. */
  public TargetAccess access() {
    return access;
  }

  void startHeaderRead() {
    awaitsHeader = true;
  }

  /** The header is null if Redis lacks the target. */
  void takeHeader(@Nullable TargetHeader read) {
    if (read == null) {
      dropHeader();
    } else if (awaitsHeader) {
      if (membersHeader != null && !read.hasSameFilterAs(membersHeader)) {
        dropMembers();
      }
      header = read;
      counts = null;
      access = read.access();
    }
  }

  /**
   * Counts an HMGET, if it is needed only for its users. Returns true once those have cost as much
   * as reading all the members would.
   */
  boolean countLookupAndCheckBreakEven() {
    if (header == null || members != null) {
      return false;
    }
    if (header.isComplete()) {
      return header.size() <= MAX_RECORDS && ++lookups > header.size() / RECORDS_PER_HMGET;
    }
    int scale = header.usableFilterScale();
    return scale > 0 && scale <= MAX_FILTER_SCALE && ++lookups >= (1 << scale) / WORDS_PER_HMGET;
  }

  /** Returns the command that reads the members. */
  List<String> startMembersRead(String hashKey, String filterKey) {
    lookups = 0;
    membersHeader = requireNonNull(header);
    return header.isComplete() ? List.of("HKEYS", hashKey) : List.of("GET", filterKey);
  }

  void takeMembers(RespReply reply) {
    if (header != null && membersHeader != null) {
      members =
          header.isComplete()
              ? BloomFilter.ofMembers(reply.values())
              : BloomFilter.ofBytes(header.usableFilterScale(), reply.bytes(0));
    }
  }

  /** A filter that came from its own key outlives a change of the counts. */
  void dropHeader() {
    header = null;
    awaitsHeader = false;
    if (membersHeader != null && membersHeader.isComplete()) {
      dropMembers();
    }
  }

  void dropMembers() {
    members = null;
    membersHeader = null;
  }

  int bytes() {
    return OVERHEAD_BYTES + (members == null ? 0 : members.bytes().length);
  }
}

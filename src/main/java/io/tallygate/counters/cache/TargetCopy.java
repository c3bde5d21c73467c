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
 * What the {@link NearCache} holds of one target: the header that was last read, and a Bloom filter
 * of all the members that the target had then. Each new header brings the filter up to date, or
 * drops it. The copy is current until Redis reports a change.
 */
public final class TargetCopy {
  private static final int OVERHEAD_BYTES = 400;

  /** Larger sets of members take too long to read. Their users are read from Redis each time. */
  private static final int MAX_FILTER_SCALE = 16;

  private static final int MAX_RECORDS = 512;

  /** How much of a filter, or how many names, cost about as much to read as one HMGET. */
  private static final int WORDS_PER_HMGET = 512;

  private static final int RECORDS_PER_HMGET = 16;

  private enum State {
    OUTDATED,
    /**
     * An HMGET is on its way. A report that comes before its batch ends may be of a later change.
     */
    REFRESHING,
    CURRENT
  }

  private State state = State.OUTDATED;
  private @Nullable TargetHeader header;
  private @Nullable ImmutableLongArray counts;
  private TargetAccess access = TargetAccess.DEFAULT;
  private @Nullable BloomFilter members;

  /** The HMGETs that a copy of the members would have saved, or made shorter. */
  private int lookups;

  public boolean isCurrent() {
    return state == State.CURRENT;
  }

  /** Whether this copy, if it is new enough, is all that an anonymous read needs. */
  public boolean hasCounts() {
    return header != null;
  }

  /** Whether it then also proves that the user with this {@link BloomHash} has no reaction. */
  public boolean provesNew(long userHash) {
    return members != null && !members.mayContain(userHash);
  }

  public ImmutableLongArray counts(TargetType type) {
    if (counts == null) {
      counts = requireNonNull(header).state().counts(type);
    }
    return counts;
  }

  public TargetAccess access() {
    return access;
  }

  void startRefresh() {
    state = State.REFRESHING;
  }

  void invalidate() {
    state = State.OUTDATED;
  }

  void clear() {
    state = State.OUTDATED;
    header = null;
    members = null;
  }

  /** Both must come from one command. */
  void takeHeader(TargetHeader read, byte @Nullable [] newestMembers) {
    if (!updateMembers(read, newestMembers)) {
      members = null;
    }
    state = state == State.REFRESHING ? State.CURRENT : State.OUTDATED;
    header = read;
    counts = null;
    access = read.access();
  }

  private boolean updateMembers(TargetHeader read, byte @Nullable [] newestMembers) {
    return members != null
        && header != null
        && read.epoch() == header.epoch()
        && read.generation() == header.generation()
        && read.hasAllPendingRecords()
        && !isOutgrown(members, read)
        && NewestMembers.addTo(members, newestMembers, header, read);
  }

  private static boolean isOutgrown(BloomFilter filter, TargetHeader read) {
    return read.isComplete()
        ? read.size() > 1 << filter.scale()
        : read.filterScale() > filter.scale();
  }

  /**
   * Counts an HMGET that names users. Returns true once those have cost as much as reading all the
   * members would.
   */
  boolean countLookupAndCheckBreakEven() {
    if (header == null || members != null || !header.hasAllPendingRecords()) {
      return false;
    }
    if (header.isComplete()) {
      return header.size() <= MAX_RECORDS && ++lookups > header.size() / RECORDS_PER_HMGET;
    }
    int scale = header.filterScale();
    return scale > 0 && scale <= MAX_FILTER_SCALE && ++lookups >= (1 << scale) / WORDS_PER_HMGET;
  }

  /** A command that reads all the members, and the header that it was chosen by. */
  record MembersRead(List<String> command, TargetHeader chosenBy) {}

  MembersRead startMembersRead(String hashKey, String filterKey) {
    lookups = 0;
    return new MembersRead(
        requireNonNull(header).isComplete() ? List.of("HKEYS", hashKey) : List.of("GET", filterKey),
        header);
  }

  /**
   * The reply must follow the latest header in one batch. A current copy has seen no change since.
   */
  void takeMembers(MembersRead read, RespReply reply) {
    if (!isCurrent() || header == null || !header.hasAllPendingRecords()) {
      return;
    }
    if (header.isComplete() && read.chosenBy.isComplete()) {
      members = BloomFilter.ofMembers(reply.values(), (int) header.size());
    } else if (header.filterScale() > 0 && !read.chosenBy.isComplete()) {
      members = BloomFilter.ofBytes(header.filterScale(), reply.bytes(0));
    }
  }

  int bytes() {
    return OVERHEAD_BYTES + (members == null ? 0 : members.bytes().length);
  }
}

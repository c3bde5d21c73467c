package io.tallygate.counters.cache;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads the field of a cached target that has the Bloom hashes of its newest members. */
final class NewestMembers {
  /** No user or key has this name, because their ids have no control characters. */
  static final String FIELD = "\n";

  private NewestMembers() {}

  /**
   * Adds the members who have joined between two headers of one generation. Returns false if the
   * field does not have them all.
   */
  static boolean addTo(
      BloomFilter filter, byte @Nullable [] field, TargetHeader earlier, TargetHeader later) {
    long recordsWritten = later.size() - earlier.size();
    if (recordsWritten == 0) {
      return true;
    }
    if (field == null) {
      return false;
    }
    var in = ByteBuffer.wrap(field);
    boolean isCurrent =
        Integer.toUnsignedLong(in.getInt()) == later.generation() && in.getChar() == later.size();
    if (!isCurrent || recordsWritten < 0 || recordsWritten > in.remaining() / Long.BYTES) {
      return false;
    }
    while (in.hasRemaining()) {
      filter.add(in.getLong());
    }
    return true;
  }
}

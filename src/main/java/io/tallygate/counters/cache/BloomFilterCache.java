package io.tallygate.counters.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A gateway's copies of the blocks of Bloom filters that it has read. They let a plain HMGET answer
 * for a user who has no record, however many members the target has. Safe from any thread.
 *
 * <p>A copy is not updated, and yet it cannot make an answer wrong. A member who joins after it was
 * taken gets a record in the target's hash, and a record is dropped only with the target's
 * generation. So within that generation, a user who is in neither is certainly new.
 */
public final class BloomFilterCache {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int OVERHEAD_BYTES = 256;
  private static final int MAX_DOUBLINGS = 4;

  private final Cache<BloomFilterProbe.Block, int[]> copies =
      Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES)
          .weigher(BloomFilterCache::bytesOf)
          .executor(Runnable::run)
          .build();

  public enum Verdict {
    CERTAINLY_NEW,
    MAYBE_A_MEMBER,
    /** The block has to be read from Redis first. */
    NO_COPY
  }

  public Verdict test(BloomFilterProbe probe) {
    return probe.scale() > 0
        ? test(probe, copies.getIfPresent(probe.block()))
        : testReplacedFilter(probe);
  }

  /** While a filter is being rebuilt, the copies of the smaller one that it replaces still hold. */
  private Verdict testReplacedFilter(BloomFilterProbe building) {
    for (int doublings = 0; doublings <= MAX_DOUBLINGS; doublings++) {
      BloomFilterProbe earlier = building.withScale(-building.scale() - doublings);
      int[] words = copies.getIfPresent(earlier.block());
      if (words != null) {
        return test(earlier, words);
      }
    }
    return Verdict.MAYBE_A_MEMBER;
  }

  static Verdict test(BloomFilterProbe probe, int @Nullable [] words) {
    if (words == null) {
      return Verdict.NO_COPY;
    }
    int bits = (int) probe.hash();
    return (words[probe.wordInBlock()] & bits) == bits
        ? Verdict.MAYBE_A_MEMBER
        : Verdict.CERTAINLY_NEW;
  }

  /** The block must have been read while the target's header was as the probe says. */
  int[] put(BloomFilterProbe probe, byte[] block) {
    var words = new int[block.length / Integer.BYTES];
    ByteBuffer.wrap(block).asIntBuffer().get(words);
    copies.put(probe.block(), words);
    return words;
  }

  private static int bytesOf(BloomFilterProbe.Block block, int[] words) {
    return OVERHEAD_BYTES + Integer.BYTES * words.length;
  }
}

package io.tallygate.counters.cache;

import io.tallygate.model.BloomHash;
import java.nio.ByteBuffer;

/** A Bloom filter that is being built, in the layout of {@code lib/bloom_filter.lua}. */
public final class BloomFilter {
  private final int scale;
  private final ByteBuffer words;

  /** It has 2^scale words. At two words for each member, about 0.04% of tests are false hits. */
  public BloomFilter(int scale) {
    this.scale = scale;
    this.words = ByteBuffer.allocate(offsetOf(1 << scale));
  }

  /** Adds the member that has this {@link BloomHash}. */
  public void add(long hash) {
    int at = offsetOf(wordOf(hash, scale));
    words.putInt(at, words.getInt(at) | (int) hash);
  }

  byte[] bytes() {
    return words.array();
  }

  static int wordOf(long hash, int scale) {
    return (int) (hash >>> Integer.SIZE) & ((1 << scale) - 1);
  }

  /** The words follow the name of the build. */
  static int offsetOf(int word) {
    return Integer.BYTES * (1 + word);
  }
}

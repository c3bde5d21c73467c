package io.tallygate.counters.cache;

import io.tallygate.model.BloomHash;
import java.nio.ByteBuffer;

/** A Bloom filter that is being built, in the layout of {@code lib/bloom_filter.lua}. */
public final class BloomFilter {
  private final int size;
  private final ByteBuffer words;

  /** It has 2^scale words. At one word for each member, about 0.2% of tests are false hits. */
  public BloomFilter(int scale) {
    this.size = 1 << scale;
    this.words = ByteBuffer.allocate(Integer.BYTES * (1 + size));
  }

  /** Adds the member that has this {@link BloomHash}. */
  public void add(long hash) {
    int at = Integer.BYTES * (1 + (int) (hash >>> Integer.SIZE) % size);
    words.putInt(at, words.getInt(at) | (int) hash);
  }

  byte[] bytes() {
    return words.array();
  }
}

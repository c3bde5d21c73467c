package io.tallygate.counters.cache;

import io.tallygate.model.BloomHash;
import io.tallygate.model.IncrementId;
import java.nio.ByteBuffer;

/**
 * The bits of a sieve that is being built. {@code lua/counters/cache/lib/bloom_filter.lua} has the
 * layout.
 */
public final class BloomFilter {
  private final int size;
  private final ByteBuffer words;

  /** It has 2^scale words. With one for each member, about 2 new ones in 1,000 are looked up. */
  public BloomFilter(int scale) {
    this.size = 1 << scale;
    this.words = ByteBuffer.allocate(Integer.BYTES * (1 + size));
  }

  public void addUser(String user) {
    add(BloomHash.of(user));
  }

  public void addKey(IncrementId.IdempotencyKey key) {
    add(key.bloomHash());
  }

  private void add(long print) {
    int at = Integer.BYTES * (1 + (int) (print >>> Integer.SIZE) % size);
    words.putInt(at, words.getInt(at) | (int) print);
  }

  byte[] bytes() {
    return words.array();
  }
}

package io.tallygate.counters.cache;

import io.tallygate.model.BloomHash;
import io.tallygate.model.Target;

/**
 * The question whether a target's Bloom filter holds one member.
 *
 * @param lease names the target's generation, in which the member was seen to have no record
 * @param scale the filter has 2^scale words; negated while it is being built
 * @param hash the member's {@link BloomHash}
 */
public record BloomFilterProbe(
    Target target, int partition, long epoch, long lease, int scale, long hash) {
  /** A gateway copies a filter in blocks of this many words, so a huge one costs no long read. */
  private static final int BLOCK_WORDS = 1024;

  /**
   * Names a block of one generation's filter. Within an epoch, no two targets have the same lease
   * until 2^32 more have been loaded, and then the hash still tells them apart. Comparing the
   * targets themselves would cost three more misses in the CPU's cache for each post of a feed.
   */
  record Block(int partition, long epoch, long lease, int targetHash, int scale, int index) {}

  BloomFilterProbe withScale(int other) {
    return new BloomFilterProbe(target, partition, epoch, lease, other, hash);
  }

  /** The block that holds the member's bits. */
  Block block() {
    return new Block(partition, epoch, lease, target.hashCode(), scale, word() / BLOCK_WORDS);
  }

  int wordInBlock() {
    return word() % BLOCK_WORDS;
  }

  int firstByteOfBlock() {
    return BloomFilter.offsetOf(word() - wordInBlock());
  }

  int lastByteOfBlock() {
    return BloomFilter.offsetOf(word() - wordInBlock() + BLOCK_WORDS) - 1;
  }

  private int word() {
    return BloomFilter.wordOf(hash, scale);
  }
}

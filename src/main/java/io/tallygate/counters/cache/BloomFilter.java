package io.tallygate.counters.cache;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.util.Objects.requireNonNull;

import com.google.common.math.IntMath;
import io.tallygate.model.BloomHash;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole Bloom filter of a target's members, in the layout of {@code lib/bloom_filter.lua}. */
public final class BloomFilter {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(int[].class, BIG_ENDIAN);

  private final int scale;
  private final byte[] bytes;

  /** It has 2^scale words. At two words for each member, about 0.04% of tests are false hits. */
  public BloomFilter(int scale) {
    this(scale, new byte[offsetOf(1 << scale)]);
  }

  private BloomFilter(int scale, byte[] bytes) {
    this.scale = scale;
    this.bytes = bytes;
  }

  /** Wraps a filter that was read from Redis. Returns null if it has been evicted. */
  static @Nullable BloomFilter ofBytes(int scale, byte @Nullable [] bytes) {
    return bytes != null && bytes.length == offsetOf(1 << scale)
        ? new BloomFilter(scale, bytes)
        : null;
  }

  /** Builds a filter of these members, each in UTF-8. */
  static BloomFilter ofMembers(List<byte @Nullable []> members, int capacity) {
    var filter = new BloomFilter(IntMath.log2(16 + 2 * capacity, RoundingMode.CEILING));
    members.forEach(member -> filter.add(BloomHash.of(requireNonNull(member))));
    return filter;
  }

  /** Adds the member that has this {@link BloomHash}. */
  public void add(long hash) {
    int at = offsetOf(wordOf(hash, scale));
    WORD.set(bytes, at, (int) WORD.get(bytes, at) | (int) hash);
  }

  boolean mayContain(long hash) {
    return ((int) WORD.get(bytes, offsetOf(wordOf(hash, scale))) & (int) hash) == (int) hash;
  }

  int scale() {
    return scale;
  }

  byte[] bytes() {
    return bytes;
  }

  static int wordOf(long hash, int scale) {
    return (int) (hash >>> Integer.SIZE) & ((1 << scale) - 1);
  }

  /** The words follow the name of the build. */
  static int offsetOf(int word) {
    return Integer.BYTES * (1 + word);
  }
}

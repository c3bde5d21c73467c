package io.tallygate.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/**
 * Hashes a member for its target's Bloom filter. The high 32 bits pick a word of the filter, and
 * the low 32 are the bits to set in it. The function must never change, because gateways share
 * filters and the keys of erased users are stored with this hash.
 */
public final class BloomHash {

  private static final int BITS_PER_MASK = 6;

  private BloomHash() {}

  /** The member is a user's id, or a key's {@link IncrementId.IdempotencyKey#member()}. */
  public static long of(String member) {
    return of(member.getBytes(UTF_8));
  }

  public static long of(byte[] memberInUtf8) {
    long hash = Hashing.farmHashFingerprint64().hashBytes(memberInUtf8).asLong();
    long bloomHash = hash >>> 33 << Integer.SIZE;
    for (int i = 0; i < BITS_PER_MASK; i++) {
      bloomHash |= 1L << ((hash >>> (5 * i)) & 31);
    }
    return bloomHash;
  }
}

package io.tallygate.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/**
 * Gives types, counters and groups the numbers that both stores know them by.
 *
 * <p>A number is a hash of the name, so gateways agree on it without asking PostgreSQL. Stored rows
 * hold these numbers: the function must never change.
 */
final class NameHash {
  private NameHash() {}

  /** A number from 1 to 2^31 - 1. Zero is left to mean "none". */
  static int of(String... nameParts) {
    int hash = Hashing.murmur3_32_fixed().hashString(String.join("\n", nameParts), UTF_8).asInt();
    return 1 + Math.floorMod(hash, Integer.MAX_VALUE);
  }
}

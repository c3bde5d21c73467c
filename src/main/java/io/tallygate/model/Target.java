package io.tallygate.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/**
 * The thing that is counted, as the stores know it.
 *
 * @param type the {@link TargetType#id()}
 */
public record Target(int type, String id) {

  /** A non-negative hash that places the target in a partition. It must never change. */
  public int placement() {
    return Hashing.murmur3_32_fixed(type).hashString(id, UTF_8).asInt() >>> 1;
  }
}

package io.tallygate.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tallygate.model.Target;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What stands for a member or a target in a sieve: 32 bits that pick a word, and a mask of bits in
 * it. Gateways share sieves, so they must agree on these.
 */
final class Prints {
  private static final int BITS_PER_MASK = 6;

  private Prints() {}

  static long ofMember(String field) {
    long hash = Hashing.farmHashFingerprint64().hashBytes(field.getBytes(UTF_8)).asLong();
    long print = hash >>> 33 << Integer.SIZE;
    for (int i = 0; i < BITS_PER_MASK; i++) {
      print |= 1L << ((hash >>> (5 * i)) & 31);
    }
    return print;
  }

  /** A shard has an empty mask, so that no roster takes it for new. */
  static long of(Target target) {
    return target.isWhole() ? ofMember(target.id()) ^ ((long) target.type() << Integer.SIZE) : 0;
  }

  static byte[] of(List<Target> targets) {
    var prints = ByteBuffer.allocate(Long.BYTES * targets.size());
    targets.forEach(target -> prints.putLong(of(target)));
    return prints.array();
  }
}

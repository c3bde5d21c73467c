package io.tallygate.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tallygate.model.Identity;
import java.nio.ByteBuffer;

/** The bits of a sieve that is being built. {@code lua/lib/sieve.lua} has the layout. */
public final class Sieve {
  private static final int BITS_PER_MEMBER = 6;

  private final int size;
  private final ByteBuffer words;

  /** The size is in words. With a word for each member, about 2 new ones in 1,000 are looked up. */
  public Sieve(int size) {
    this.size = size;
    this.words = ByteBuffer.allocate(Integer.BYTES * (1 + size));
  }

  public void addUser(String user) {
    add(user);
  }

  public void addKey(Identity.Key key) {
    add(Records.field(key));
  }

  private void add(String field) {
    long hash = hash(field);
    int at = Integer.BYTES * (1 + place(hash) % size);
    words.putInt(at, words.getInt(at) | mask(hash));
  }

  byte[] bytes() {
    return words.array();
  }

  static long hash(String field) {
    return Hashing.farmHashFingerprint64().hashBytes(field.getBytes(UTF_8)).asLong();
  }

  /** Picks the member's word, modulo the size. */
  static int place(long hash) {
    return (int) (hash >>> 33);
  }

  static int mask(long hash) {
    int mask = 0;
    for (int i = 0; i < BITS_PER_MEMBER; i++) {
      mask |= 1 << ((hash >>> (5 * i)) & 31);
    }
    return mask;
  }
}

package io.tallygate.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.settings.Secret;
import java.security.MessageDigest;
import java.util.List;

/**
 * A set of bearer keys. How long a check takes says nothing about how close a guess was, unless it
 * was too long, as a user's token is.
 */
public final class Keys {
  private final List<byte[]> keys;
  private final int longest;

  public Keys(List<Secret> keys) {
    this.keys = keys.stream().map(key -> key.reveal().getBytes(UTF_8)).toList();
    this.longest = this.keys.stream().mapToInt(key -> key.length).max().orElse(0);
  }

  public boolean contains(String presented) {
    if (presented.length() > longest) {
      return false;
    }
    byte[] guess = presented.getBytes(UTF_8);
    boolean found = false;
    for (byte[] key : keys) {
      found |= MessageDigest.isEqual(guess, key);
    }
    return found;
  }
}

package io.tallygate.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.settings.Secret;
import java.security.MessageDigest;
import java.util.List;

/** A set of bearer keys. How long a check takes says nothing about how close a guess was. */
public final class Keys {
  private final List<byte[]> keys;

  public Keys(List<Secret> keys) {
    this.keys = keys.stream().map(key -> key.reveal().getBytes(UTF_8)).toList();
  }

  public boolean contains(String presented) {
    byte[] guess = presented.getBytes(UTF_8);
    boolean found = false;
    for (byte[] key : keys) {
      found |= MessageDigest.isEqual(guess, key);
    }
    return found;
  }
}

package io.tallygate.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.config.Secret;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;

/** A set of bearer keys, which can change while the gateway runs. */
public record ApiKeys(Supplier<List<Secret>> current) {
  /** The time taken depends only on the keys, so it does not reveal how close a guess is. */
  public boolean contains(String presented) {
    byte[] guess = presented.getBytes(UTF_8);
    boolean found = false;
    for (Secret key : current.get()) {
      found |= MessageDigest.isEqual(key.reveal().getBytes(UTF_8), guess);
    }
    return found;
  }
}

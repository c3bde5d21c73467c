package io.tallygate.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.config.NamedKey;
import io.tallygate.config.Secret;
import io.tallygate.platform.metrics.Meters;
import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the key that a caller presents. */
public final class ApiKeys {
  private ApiKeys() {}

  /** The time taken depends only on the keys, so it does not reveal how close a guess is. */
  public static @Nullable NamedKey match(List<NamedKey> keys, String presented) {
    byte[] guess = presented.getBytes(UTF_8);
    NamedKey found = null;
    for (NamedKey key : keys) {
      for (Secret secret : key.secrets()) {
        if (MessageDigest.isEqual(secret.reveal().getBytes(UTF_8), guess) && found == null) {
          found = key;
        }
      }
    }
    return found;
  }

  /** The same, and counts a request for the key. */
  public static @Nullable NamedKey find(List<NamedKey> keys, String presented) {
    NamedKey found = match(keys, presented);
    if (found != null) {
      Meters.keyRequests(found.name()).increment();
    }
    return found;
  }
}

package io.tallygate.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.config.Secret;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;

/**
 * A set of bearer keys. How long a check takes says nothing about how close a guess was, unless it
 * was too long, as a user's token is. Confined to one context.
 */
public final class ApiKeys {
  private final Supplier<List<Secret>> current;
  private List<Secret> known = List.of();
  private List<byte[]> keys = List.of();
  private int longest;

  /** The supplier returns the same list until the keys change. */
  public ApiKeys(Supplier<List<Secret>> current) {
    this.current = current;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the lists would cost every request.
  private void refresh() {
    List<Secret> latest = current.get();
    if (latest == known) {
      return;
    }
    known = latest;
    keys = latest.stream().map(key -> key.reveal().getBytes(UTF_8)).toList();
    longest = keys.stream().mapToInt(key -> key.length).max().orElse(0);
  }

  public boolean contains(String presented) {
    refresh();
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

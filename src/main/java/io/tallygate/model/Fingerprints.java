package io.tallygate.model;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a user's id or an address into a number that recognises it without keeping it. The hash is
 * keyed by the deployment's id, so nobody can choose an id that passes for an owner's.
 *
 * <p>Stored rows hold these numbers: the function must never change. Safe from any thread.
 */
public final class Fingerprints {
  /** Stands in while PostgreSQL has never been reached, and so the gateway is not ready. */
  private static final HashFunction UNKEYED = Hashing.sipHash24();

  private final Supplier<Optional<UUID>> deployment;
  private volatile @Nullable HashFunction keyed;

  public Fingerprints(Supplier<Optional<UUID>> deployment) {
    this.deployment = deployment;
  }

  public long of(String text) {
    HashFunction known = keyed;
    if (known == null) {
      known = deployment.get().map(Fingerprints::keyedBy).orElse(null);
      keyed = known;
    }
    return (known == null ? UNKEYED : known).hashUnencodedChars(text).asLong();
  }

  public String hexOf(String text) {
    return HexFormat.of().toHexDigits(of(text));
  }

  private static HashFunction keyedBy(UUID key) {
    return Hashing.sipHash24(key.getMostSignificantBits(), key.getLeastSignificantBits());
  }
}

package io.tallygate.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.UUID;

/** Hashes a text that must be recognised but not kept, as the SQL {@code fingerprint} does. */
public final class AnonymizingHash {

  private AnonymizingHash() {}

  /** The first half of the text's SHA-256. */
  public static UUID of(String text) {
    var hash = ByteBuffer.wrap(Hashing.sha256().hashString(text, UTF_8).asBytes());
    return new UUID(hash.getLong(), hash.getLong());
  }
}

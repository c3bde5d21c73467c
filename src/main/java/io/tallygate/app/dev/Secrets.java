package io.tallygate.app.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Passwords, and files that only their owner can read. */
final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  /** Returns the password kept in the file, which is made up on first use. It is safe in a URL. */
  static String password(Path file) throws IOException {
    if (!Files.exists(file)) {
      var bytes = new byte[24];
      RANDOM.nextBytes(bytes);
      write(file, HexFormat.of().formatHex(bytes) + "\n");
    }
    return Files.readString(file).strip();
  }

  /** Replaces the file in one step, with mode 0600. */
  static void write(Path file, String text) throws IOException {
    // A temporary file has that mode from the moment it exists.
    var draft = Files.createTempFile(file.resolveSibling("."), "secret", null);
    Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
  }
}

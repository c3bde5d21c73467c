package io.tallygate.app.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Writes passwords and other secrets to files that only their owner can read. */
final class SecretFileWriter {
  private SecretFileWriter() {}

  /** Returns the password in the file, generating it on first use. It is safe to put in a URL. */
  static String password(Path file) throws IOException {
    if (!Files.exists(file)) {
      var bytes = new byte[24];
      new SecureRandom().nextBytes(bytes);
      write(file, HexFormat.of().formatHex(bytes) + "\n");
    }
    return Files.readString(file).strip();
  }

  /** Replaces the file atomically, with mode 0600. */
  static void write(Path file, String text) throws IOException {
    // A temporary file is created with that mode, so others can never read it.
    var temporary = Files.createTempFile(file.resolveSibling("."), "secret", null);
    Files.move(Files.writeString(temporary, text), file, StandardCopyOption.ATOMIC_MOVE);
  }
}

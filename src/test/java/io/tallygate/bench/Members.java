package io.tallygate.bench;

import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Signer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Users who hold RS256 tokens about as long as Firebase's.
 *
 * @param tokens a file whose line n has the token of {@code member-n}
 */
record Members(Path tokens, Path publicKey) {
  static final int COUNT = 10_000;

  static Members create() {
    var signer = Signer.rsa("bench");
    var folder = Cleanup.temporaryFolder();
    var tokens =
        IntStream.rangeClosed(1, COUNT)
            .parallel()
            .mapToObj(n -> signer.sign(Signer.claims("member-" + n).put("profile", profile(n))));
    try {
      return new Members(
          Files.write(folder.resolve("tokens"), tokens.toList()),
          Files.writeString(folder.resolve("key.pem"), signer.publicPem()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String profile(int member) {
    var bytes = new byte[140];
    new Random(member).nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Every write is counted against its user's limit, and none is refused. */
  String settings() {
    return """
        jwt: { publicKeyFiles: '%s', issuer: '%s', audience: %s }
        limits: { userWritesPerHour: 1000000 }
        """
        .formatted(publicKey, Signer.ISSUER, Signer.AUDIENCE);
  }
}

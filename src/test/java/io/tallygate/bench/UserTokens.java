package io.tallygate.bench;

import io.tallygate.testing.Cleanup;
import io.tallygate.testing.TokenSigner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * RS256 tokens for many users, each about as long as one of Firebase's.
 *
 * @param tokens a file whose line n has the token of the user {@code member-n}
 */
record UserTokens(Path tokens, Path publicKey) {
  static final int COUNT = 10_000;

  static UserTokens create() {
    var signer = TokenSigner.rsa("bench");
    var folder = Cleanup.temporaryFolder();
    var tokens =
        IntStream.rangeClosed(1, COUNT)
            .parallel()
            .mapToObj(
                n -> signer.sign(TokenSigner.claims("member-" + n).put("profile", profile(n))));
    try {
      return new UserTokens(
          Files.write(folder.resolve("tokens"), tokens.toList()),
          Files.writeString(folder.resolve("key.pem"), signer.publicPem()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> all() {
    try {
      return Files.readAllLines(tokens);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String profile(int member) {
    var bytes = new byte[140];
    new Random(member).nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /**
   * Returns settings under which every write is counted against its user's rate limit, and none is
   * refused.
   */
  String settings() {
    return """
        jwt: { publicKeyFiles: '%s', issuer: '%s', audience: %s }
        limits: { userWritesPerHour: 1000000 }
        """
        .formatted(publicKey, TokenSigner.ISSUER, TokenSigner.AUDIENCE);
  }
}

package io.tallygate.testing;

import io.tallygate.app.dev.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;

/** A self-signed certificate for the loopback address, and its key, as PEM files. */
public record Certificate(Path file, Path keyFile) {
  private static final String ALIAS = "loopback";
  private static final String PASSWORD = "throwaway";

  public static Certificate create() {
    return create("ip:" + Loopback.HOST);
  }

  /**
   * Returns a certificate that is valid only for this subject alternative name, such as {@code
   * dns:localhost}.
   */
  public static Certificate create(String name) {
    var folder = Cleanup.temporaryFolder();
    var storeFile = folder.resolve("store.p12");
    generate(storeFile, name);
    try {
      var store = KeyStore.getInstance(storeFile.toFile(), PASSWORD.toCharArray());
      var certificate = pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded());
      var key = pem("PRIVATE KEY", store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
      return new Certificate(
          Files.writeString(folder.resolve("certificate.pem"), certificate),
          Files.writeString(folder.resolve("key.pem"), key));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot export the certificate", e);
    }
  }

  private static void generate(Path storeFile, String name) {
    var keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    var command =
        new ProcessBuilder(
            keytool,
            "-genkeypair",
            "-keyalg",
            "RSA",
            "-alias",
            ALIAS,
            "-dname",
            "CN=" + ALIAS,
            "-ext",
            "san=" + name,
            "-keystore",
            storeFile.toString(),
            "-storepass",
            PASSWORD);
    var result = ChildProcess.run(command, Duration.ofMinutes(1));
    if (result.exitCode() != 0) {
      throw new IllegalStateException("keytool failed: " + result.out() + result.err());
    }
  }

  public static String pem(String label, byte[] content) {
    var text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n";
  }
}

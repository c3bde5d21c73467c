package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.EdECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Reads PEM files: the listener's certificate and key, and the public keys that verify tokens. */
final class PemFiles {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----(.*?)-----END", Pattern.DOTALL);
  private static final int MIN_RSA_BITS = 2048;

  private PemFiles() {}

  /** Returns the text of a file that must hold an unencrypted block with this label. */
  static String unencrypted(String file, String label) {
    String text = content(file);
    boolean usable = text.contains(label + "-----") && !text.contains("ENCRYPTED ");
    require(usable, "expected a PEM file with an unencrypted " + label);
    return text;
  }

  /** Returns the RSA, EC and EdDSA keys in a file of public keys and certificates. */
  static List<PublicKey> publicKeys(String file) {
    var blocks = BLOCK.matcher(content(file)).results();
    List<PublicKey> keys = blocks.map(block -> key(block.group(1), block.group(2))).toList();
    require(!keys.isEmpty(), "the file has no PEM block, such as -----BEGIN PUBLIC KEY-----");
    String expected = "expected EC or EdDSA keys, or RSA keys of at least " + MIN_RSA_BITS;
    require(keys.stream().allMatch(PemFiles::isSupported), expected + " bits");
    return keys;
  }

  /** Refuses a file that ends inside a block, which happens while it is still being written. */
  private static String content(String file) {
    String text = ValueParsers.fileContent(file);
    boolean complete = text.lastIndexOf("-----BEGIN") <= text.lastIndexOf("-----END");
    require(complete, "the last PEM block in the file has no end");
    return text;
  }

  private static PublicKey key(String label, String base64) {
    try {
      byte[] content = Base64.getMimeDecoder().decode(base64);
      return switch (label) {
        case "PUBLIC KEY" -> bareKey(new X509EncodedKeySpec(content));
        case "CERTIFICATE" ->
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(content))
                .getPublicKey();
        default ->
            throw new SettingsException(
                "expected a PUBLIC KEY, as openssl's -pubout writes, or a CERTIFICATE; found "
                    + label);
      };
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new SettingsException(
          "a " + label + " in the file is damaged, or not RSA, EC or EdDSA");
    }
  }

  private static PublicKey bareKey(X509EncodedKeySpec encoded) throws GeneralSecurityException {
    try {
      return KeyFactory.getInstance("RSA").generatePublic(encoded);
    } catch (InvalidKeySpecException notRsa) {
      try {
        return KeyFactory.getInstance("EC").generatePublic(encoded);
      } catch (InvalidKeySpecException notEc) {
        return KeyFactory.getInstance("EdDSA").generatePublic(encoded);
      }
    }
  }

  private static boolean isSupported(PublicKey key) {
    return key instanceof ECPublicKey
        || key instanceof EdECPublicKey
        || (key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() >= MIN_RSA_BITS);
  }
}

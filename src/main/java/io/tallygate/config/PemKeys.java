package io.tallygate.config;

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

/** Reads the RSA, EC and EdDSA keys in a PEM file of public keys and certificates. */
final class PemKeys {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----(.*?)-----END", Pattern.DOTALL);
  private static final int MIN_RSA_BITS = 2048;

  private PemKeys() {}

  static List<PublicKey> read(Value file) {
    List<PublicKey> keys =
        BLOCK
            .matcher(content(file))
            .results()
            .map(block -> usable(file, key(file, block.group(1), block.group(2))))
            .toList();
    if (keys.isEmpty()) {
      throw file.invalid("the file has no PEM block, such as -----BEGIN PUBLIC KEY-----");
    }
    return keys;
  }

  /** Refuses a file that ends inside a block, as one does that is still being written. */
  static String content(Value file) {
    String text = file.fileContent();
    if (text.lastIndexOf("-----BEGIN") > text.lastIndexOf("-----END")) {
      throw file.invalid("the last PEM block in the file has no end");
    }
    return text;
  }

  private static PublicKey key(Value file, String label, String base64) {
    try {
      byte[] content = Base64.getMimeDecoder().decode(base64);
      return switch (label) {
        case "PUBLIC KEY" -> bareKey(new X509EncodedKeySpec(content));
        case "CERTIFICATE" ->
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(content))
                .getPublicKey();
        default ->
            throw file.invalid(
                "expected a PUBLIC KEY, as openssl's -pubout writes, or a CERTIFICATE; found "
                    + label);
      };
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw file.invalid("a " + label + " in the file is damaged, or not RSA, EC or EdDSA");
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

  private static PublicKey usable(Value file, PublicKey key) {
    if (key instanceof ECPublicKey
        || key instanceof EdECPublicKey
        || (key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() >= MIN_RSA_BITS)) {
      return key;
    }
    throw file.invalid(
        "expected EC or EdDSA keys, or RSA keys of at least " + MIN_RSA_BITS + " bits");
  }
}

package io.tallygate.api.auth;

import com.google.common.primitives.Bytes;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jwt.SignedJWT;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.EdECPublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/** Verifies EdDSA with the JDK. Nimbus would need the Tink library for it, and lacks Ed448. */
final class EdDsaVerifier {
  /** The bytes that precede the raw key in the X.509 encoding, which the JDK reads (RFC 8410). */
  private static final Map<Curve, String> X509_PREFIXES =
      Map.of(Curve.Ed25519, "302a300506032b6570032100", Curve.Ed448, "3043300506032b6571033a00");

  private EdDsaVerifier() {}

  /** Returns nothing for a key that is damaged, or is not for signatures. */
  static Optional<PublicKey> publicKey(OctetKeyPair published) {
    String prefix = X509_PREFIXES.get(published.getCurve());
    if (prefix == null) {
      return Optional.empty();
    }
    byte[] encoded = Bytes.concat(HexFormat.of().parseHex(prefix), published.getDecodedX());
    try {
      return Optional.of(
          KeyFactory.getInstance("EdDSA").generatePublic(new X509EncodedKeySpec(encoded)));
    } catch (GeneralSecurityException damaged) {
      return Optional.empty();
    }
  }

  /** Like Nimbus's verifiers, this rejects a header that has critical extensions. */
  static boolean isSignedBy(SignedJWT jwt, Key key) {
    if (!(key instanceof EdECPublicKey publicKey) || jwt.getHeader().getCriticalParams() != null) {
      return false;
    }
    try {
      // The names EdDSA, Ed25519 and Ed448 mean the same to JOSE and to the JDK.
      var signature = Signature.getInstance(jwt.getHeader().getAlgorithm().getName());
      signature.initVerify(publicKey);
      signature.update(jwt.getSigningInput());
      return signature.verify(jwt.getSignature().decode());
    } catch (GeneralSecurityException malformedOrOfAnotherCurve) {
      return false;
    }
  }
}

package io.tallygate.api.auth;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.util.Base64URL;
import io.tallygate.testing.Certificate;
import io.tallygate.testing.TokenSigner;
import io.vertx.core.json.JsonObject;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Arrays;

/** Issues tokens with Ed25519 or Ed448, for which Nimbus would need another library. */
record EdDsaSigner(Curve curve, KeyPair pair) {
  private static final int X509_PREFIX_BYTES = 12;

  static EdDsaSigner on(Curve curve) throws GeneralSecurityException {
    return new EdDsaSigner(curve, KeyPairGenerator.getInstance(curve.getName()).generateKeyPair());
  }

  /** The public key, in the form that a key server takes. */
  TokenSigner published() {
    byte[] encoded = pair.getPublic().getEncoded();
    var x = Base64URL.encode(Arrays.copyOfRange(encoded, X509_PREFIX_BYTES, encoded.length));
    return new TokenSigner(
        new OctetKeyPair.Builder(curve, x).keyID(curve.getName()).build(), JWSAlgorithm.EdDSA);
  }

  String publicPem() {
    return Certificate.pem("PUBLIC KEY", pair.getPublic().getEncoded());
  }

  JsonObject header(String algorithm) {
    return JsonObject.of("alg", algorithm, "kid", curve.getName());
  }

  String token(JsonObject header, String user) throws GeneralSecurityException {
    String signed =
        Base64URL.encode(header.encode())
            + "."
            + Base64URL.encode(TokenSigner.claims(user).encode());
    var signature = Signature.getInstance("EdDSA");
    signature.initSign(pair.getPrivate());
    signature.update(signed.getBytes(US_ASCII));
    return signed + "." + Base64URL.encode(signature.sign());
  }
}

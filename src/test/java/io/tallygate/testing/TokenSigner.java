package io.tallygate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.AsymmetricJWK;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;

/** Issues users' tokens, as an identity provider would. */
public record TokenSigner(JWK key, JWSAlgorithm algorithm) {
  public static final String ISSUER = "https://issuer.example";
  public static final String AUDIENCE = "test-app";
  public static final String SECRET = "test-jwt-secret-7c1e09b4d2a85f36e0b1";

  /** Signs with {@link #SECRET}. */
  public static final TokenSigner SHARED = secret(SECRET.getBytes(UTF_8));

  public static TokenSigner secret(byte[] secret) {
    return new TokenSigner(new OctetSequenceKey.Builder(secret).build(), JWSAlgorithm.HS256);
  }

  public static TokenSigner rsa(String keyId) {
    return unchecked(
        () ->
            new TokenSigner(new RSAKeyGenerator(2048).keyID(keyId).generate(), JWSAlgorithm.RS256));
  }

  public static TokenSigner ec(String keyId) {
    return unchecked(
        () ->
            new TokenSigner(
                new ECKeyGenerator(Curve.P_256).keyID(keyId).generate(), JWSAlgorithm.ES256));
  }

  /** Returns claims that are good for a day, for the caller to change. */
  public static JsonObject claims(String user) {
    long expiry = Instant.now().plus(Duration.ofDays(1)).getEpochSecond();
    return JsonObject.of("iss", ISSUER, "aud", AUDIENCE, "sub", user, "exp", expiry);
  }

  public String token(String user) {
    return sign(claims(user));
  }

  public String sign(JsonObject claims) {
    return sign(new JWSHeader.Builder(algorithm).keyID(key.getKeyID()), claims);
  }

  public String sign(JWSHeader.Builder header, JsonObject claims) {
    var token = new JWSObject(header.build(), new Payload(claims.encode()));
    return unchecked(
        () -> {
          token.sign(new DefaultJWSSignerFactory().createJWSSigner(key, algorithm));
          return token.serialize();
        });
  }

  public String publicPem() {
    return Certificate.pem(
        "PUBLIC KEY", unchecked(((AsymmetricJWK) key)::toPublicKey).getEncoded());
  }

  private interface Step<T> {
    T run() throws JOSEException;
  }

  private static <T> T unchecked(Step<T> step) {
    try {
      return step.run();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }
}

package io.tallygate.api.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jose.proc.JWSVerifierFactory;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.tallygate.config.JwtSettings;
import java.security.Key;
import java.text.ParseException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Verifies a token with the keys that are known. This is too slow for an event loop. */
final class JwtVerifier {
  /** Nimbus ignores other characters, so endless variants of one token could fill the cache. */
  private static final CharMatcher COMPACT_FORM =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.anyOf("-_."))
          .precomputed();

  private final JWSVerifierFactory verifiers = new DefaultJWSVerifierFactory();
  private final JwtSettings settings;
  private final @Nullable JwksClient jwks;
  private final List<Key> secrets;

  JwtVerifier(JwtSettings settings, @Nullable JwksClient jwks) {
    this.settings = settings;
    this.jwks = jwks;
    this.secrets =
        settings.secrets().stream()
            .<Key>map(secret -> new SecretKeySpec(secret.reveal().getBytes(UTF_8), "HMAC"))
            .toList();
  }

  /** Whether this verifier has every configured key that the other has. */
  boolean hasKeysOf(JwtVerifier other) {
    return settings.secrets().containsAll(other.settings.secrets())
        && settings.publicKeys().containsAll(other.settings.publicKeys());
  }

  /** Throws for an invalid token. Returns empty if the provider may have a newer key for it. */
  Optional<TokenClaims> verify(String token) {
    SignedJWT jwt = parse(token);
    JWSHeader header = jwt.getHeader();
    boolean symmetric = header.getAlgorithm().equals(JWSAlgorithm.HS256);
    if (!symmetric && !JWSAlgorithm.Family.SIGNATURE.contains(header.getAlgorithm())) {
      throw new InvalidTokenException("must be signed with HS256, RSA, ECDSA or EdDSA");
    }
    List<Key> published = symmetric || jwks == null ? List.of() : jwks.keysFor(header);
    if (isSignedByAny(jwt, published)
        || isSignedByAny(jwt, symmetric ? secrets : settings.publicKeys())) {
      return Optional.of(TokenClaims.check(claimsOf(jwt), settings, Instant.now()));
    }
    if (!symmetric && jwks != null && (published.isEmpty() || header.getKeyID() == null)) {
      return Optional.empty();
    }
    throw badSignature();
  }

  static InvalidTokenException badSignature() {
    return new InvalidTokenException("is not signed by a key that this gateway trusts");
  }

  private boolean isSignedByAny(SignedJWT jwt, List<? extends Key> keys) {
    return keys.stream().anyMatch(key -> isSignedBy(jwt, key));
  }

  private boolean isSignedBy(SignedJWT jwt, Key key) {
    if (JWSAlgorithm.Family.ED.contains(jwt.getHeader().getAlgorithm())) {
      return EdDsaVerifier.isSignedBy(jwt, key);
    }
    try {
      return jwt.verify(verifiers.createJWSVerifier(jwt.getHeader(), key));
    } catch (JOSEException keyOfAnotherKind) {
      return false;
    }
  }

  /** Nimbus throws unchecked exceptions for some headers, such as {@code null}. */
  private static SignedJWT parse(String token) {
    if (!COMPACT_FORM.matchesAllOf(token)) {
      throw malformed();
    }
    try {
      return SignedJWT.parse(token);
    } catch (ParseException | RuntimeException e) {
      throw malformed();
    }
  }

  private static JWTClaimsSet claimsOf(SignedJWT jwt) {
    try {
      return jwt.getJWTClaimsSet();
    } catch (ParseException e) {
      throw new InvalidTokenException("has malformed claims");
    }
  }

  private static InvalidTokenException malformed() {
    return new InvalidTokenException("is neither a service key nor a signed JWT");
  }
}

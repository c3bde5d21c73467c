package io.tallygate.api.auth;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.tallygate.config.JwtSettings;
import io.tallygate.config.RequiredClaim;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The user and the expiry of a token whose signature is valid. */
record TokenClaims(String user, Instant validUntil) {
  /** Throws {@link InvalidTokenException} unless the claims are for this gateway and current. */
  static TokenClaims check(JWTClaimsSet claims, JwtSettings settings, Instant now) {
    if (!settings.issuer().isEmpty() && !settings.issuer().equals(claims.getIssuer())) {
      throw new InvalidTokenException("is from another issuer ('iss')");
    }
    if (!isForThisGateway(claims, settings)) {
      throw new InvalidTokenException("is for another audience ('aud')");
    }
    settings.requiredClaims().forEach(required -> require(claims, required));
    return new TokenClaims(
        user(claims, settings.userClaim()), validUntil(claims, settings.leeway(), now));
  }

  /** The token must have been verified. */
  static Instant expiryOf(String token) {
    try {
      return SignedJWT.parse(token).getJWTClaimsSet().getExpirationTime().toInstant();
    } catch (ParseException e) {
      throw new IllegalArgumentException("The token was not verified", e);
    }
  }

  private static boolean isForThisGateway(JWTClaimsSet claims, JwtSettings settings) {
    if (settings.audiences().isEmpty()) {
      // If our tokens have no audience, then a token that has one is for another service.
      return !settings.allowMissingAudience() || claims.getAudience().isEmpty();
    }
    List<String> named = audiences(claims).toList();
    return named.isEmpty()
        ? settings.allowMissingAudience()
        : named.stream().anyMatch(settings.audiences()::contains);
  }

  /** A claim that is a list, such as one of roles, needs only one of its items to match. */
  private static void require(JWTClaimsSet claims, RequiredClaim required) {
    Object claim = claims.getClaims();
    for (String name : required.path()) {
      claim = claim instanceof Map<?, ?> object ? object.get(name) : null;
    }
    Stream<?> items = claim instanceof List<?> list ? list.stream() : Stream.ofNullable(claim);
    if (items.noneMatch(item -> item != null && required.values().contains(item.toString()))) {
      throw new InvalidTokenException(
          "lacks the required value of '" + String.join(".", required.path()) + "'");
    }
  }

  /** Cognito's access tokens, and some of Keycloak's, have no audience but name the client app. */
  private static Stream<String> audiences(JWTClaimsSet claims) {
    Stream<?> named =
        claims.getAudience().isEmpty()
            ? Stream.of(claims.getClaim("client_id"), claims.getClaim("azp"))
            : claims.getAudience().stream();
    return named.filter(String.class::isInstance).map(String.class::cast);
  }

  private static String user(JWTClaimsSet claims, String name) {
    Object user = claims.getClaim(name);
    if (!(user instanceof String || user instanceof Long)) {
      throw new InvalidTokenException(
          "needs a string or an integer in '" + name + "' to name its user");
    }
    return user.toString();
  }

  private static Instant validUntil(JWTClaimsSet claims, Duration leeway, Instant now) {
    if (claims.getExpirationTime() == null) {
      throw new InvalidTokenException("has no expiry ('exp')");
    }
    Instant end = claims.getExpirationTime().toInstant();
    if (!now.isBefore(end)) {
      throw new InvalidTokenException("has expired");
    }
    if (claims.getNotBeforeTime() != null
        && now.plus(leeway).isBefore(claims.getNotBeforeTime().toInstant())) {
      throw new InvalidTokenException("is not valid yet ('nbf')");
    }
    return end;
  }
}

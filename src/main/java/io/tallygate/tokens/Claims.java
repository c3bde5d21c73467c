package io.tallygate.tokens;

import com.nimbusds.jwt.JWTClaimsSet;
import io.tallygate.settings.JwtSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * What a token with a good signature says.
 *
 * @param validUntil its expiry
 */
record Claims(String user, Instant validUntil) {
  /** Throws a {@link BadToken} unless the claims are meant for this gateway, now. */
  static Claims check(JWTClaimsSet claims, JwtSettings settings, Instant now) {
    if (!settings.issuer().isEmpty() && !settings.issuer().equals(claims.getIssuer())) {
      throw new BadToken("is from another issuer ('iss')");
    }
    if (!settings.audiences().isEmpty()
        && audiences(claims).noneMatch(settings.audiences()::contains)) {
      throw new BadToken("is for another audience ('aud')");
    }
    return new Claims(
        user(claims, settings.userClaim()), validUntil(claims, settings.leeway(), now));
  }

  /** Cognito's access tokens, and some of Keycloak's, name only the app that asked for them. */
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
      throw new BadToken("needs a string or an integer in '" + name + "' to name its user");
    }
    return user.toString();
  }

  private static Instant validUntil(JWTClaimsSet claims, Duration leeway, Instant now) {
    if (claims.getExpirationTime() == null) {
      throw new BadToken("has no expiry ('exp')");
    }
    Instant end = claims.getExpirationTime().toInstant();
    if (!now.isBefore(end)) {
      throw new BadToken("has expired");
    }
    if (claims.getNotBeforeTime() != null
        && now.plus(leeway).isBefore(claims.getNotBeforeTime().toInstant())) {
      throw new BadToken("is not valid yet ('nbf')");
    }
    return end;
  }
}

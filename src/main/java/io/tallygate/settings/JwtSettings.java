package io.tallygate.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which users' tokens are accepted.
 *
 * @param issuer empty if any will do
 * @param audiences empty if any will do
 * @param leeway how far the issuer's clock may be ahead of the gateway's
 */
public record JwtSettings(
    Secret secret,
    List<PublicKey> publicKeys,
    @Nullable URI jwksUrl,
    Duration jwksRefresh,
    String issuer,
    List<String> audiences,
    String userClaim,
    Duration leeway) {
  private static final int MIN_SECRET_BYTES = 32;

  public boolean hasKeys() {
    return !secret.reveal().isEmpty() || !publicKeys.isEmpty() || jwksUrl != null;
  }

  static JwtSettings from(Section jwt, Environment env) {
    jwt.allowOnly(
        "secret",
        "secretFile",
        "publicKeyFiles",
        "jwksUrl",
        "jwksRefresh",
        "issuer",
        "audience",
        "userClaim",
        "leeway");
    Value keyFiles = jwt.list("publicKeyFiles");
    Value url = jwt.value("jwksUrl");
    if (keyFiles.isGiven() || url.isGiven()) {
      requireWithPublicKeys(jwt.value("issuer"));
      requireWithPublicKeys(jwt.list("audience"));
    }
    return new JwtSettings(
        secret(env.secret("JWT_SECRET", jwt, "secret")),
        keyFiles.items().stream().flatMap(file -> PemKeys.read(file).stream()).toList(),
        url.isGiven() ? url.webUrl() : null,
        jwt.value("jwksRefresh").orElse("10m").duration("1s", "1d"),
        jwt.value("issuer").text(),
        jwt.list("audience").items().stream().map(Value::text).toList(),
        jwt.value("userClaim").orElse("sub").text(),
        jwt.value("leeway").orElse("30s").duration("0s", "5m"));
  }

  private static void requireWithPublicKeys(Value value) {
    if (value.items().isEmpty()) {
      throw value.invalid("a provider's keys sign other apps' tokens too, so it is required");
    }
  }

  private static Secret secret(Value secret) {
    if (secret.isGiven() && secret.text().getBytes(UTF_8).length < MIN_SECRET_BYTES) {
      throw secret.invalid("HS256 needs a secret of at least " + MIN_SECRET_BYTES + " bytes");
    }
    return new Secret(secret.text());
  }
}

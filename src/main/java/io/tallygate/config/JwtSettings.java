package io.tallygate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.net.URI;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which users' tokens are accepted.
 *
 * @param secrets for HS256; several during a rotation
 * @param issuer empty if any will do
 * @param audiences empty if any will do, unless {@code allowMissingAudience} is set
 * @param allowMissingAudience whether the issuer's tokens may name no audience
 * @param leeway how far the issuer's clock may be ahead of the gateway's
 */
public record JwtSettings(
    List<Secret> secrets,
    List<PublicKey> publicKeys,
    @Nullable URI jwksUrl,
    Duration jwksRefresh,
    String issuer,
    List<String> audiences,
    boolean allowMissingAudience,
    List<RequiredClaim> requiredClaims,
    String userClaim,
    Duration leeway) {
  private static final int MIN_SECRET_BYTES = 32;

  public boolean hasKeys() {
    return !secrets.isEmpty() || !publicKeys.isEmpty() || jwksUrl != null;
  }

  static JwtSettings from(Section jwt, Environment env) {
    jwt.allowOnly(
        "secret",
        "secretFile",
        "secrets",
        "secretsFile",
        "publicKeyFiles",
        "jwksUrl",
        "jwksRefresh",
        "issuer",
        "audience",
        "allowMissingAudience",
        "requiredClaims",
        "userClaim",
        "leeway");
    Value keyFiles = jwt.list("publicKeyFiles");
    Value url = jwt.value("jwksUrl");
    boolean allowMissingAudience = jwt.value("allowMissingAudience").flag();
    if (keyFiles.isGiven() || url.isGiven()) {
      requireWithPublicKeys(jwt.value("issuer"), "");
      if (!allowMissingAudience) {
        requireWithPublicKeys(
            jwt.list("audience"), "; if its tokens have no 'aud', set jwt.allowMissingAudience");
      }
    }
    return new JwtSettings(
        secrets(jwt, env),
        keyFiles.items().stream().flatMap(file -> PemKeys.read(file).stream()).toList(),
        url.isGiven() ? url.webUrl() : null,
        jwt.value("jwksRefresh").orElse("10m").duration("1s", "1d"),
        jwt.value("issuer").text(),
        jwt.list("audience").items().stream().map(Value::text).toList(),
        allowMissingAudience,
        RequiredClaim.from(jwt.section("requiredClaims")),
        jwt.value("userClaim").orElse("sub").text(),
        jwt.value("leeway").orElse("30s").duration("0s", "5m"));
  }

  private static void requireWithPublicKeys(Value value, String advice) {
    if (value.items().isEmpty()) {
      throw value.invalid(
          "a provider's keys sign other apps' tokens too, so it is required" + advice);
    }
  }

  /**
   * The text of {@code secret} is never split: a secret may have commas or line breaks in it, and a
   * part of it may be easy to guess. So a variable or a file with several is called {@code
   * secrets}.
   */
  private static List<Secret> secrets(Section jwt, Environment env) {
    Value several = env.secret("JWT_SECRETS", jwt, "secrets");
    var splitter = Splitter.on(CharMatcher.anyOf(",\r\n")).trimResults().omitEmptyStrings();
    return Stream.concat(
            env.secrets("JWT_SECRET", jwt, "secret").stream(),
            splitter
                .splitToStream(several.text())
                .map(text -> Value.of(several.name(), text).asSecret()))
        .map(JwtSettings::secret)
        .toList();
  }

  private static Secret secret(Value secret) {
    if (secret.text().getBytes(UTF_8).length < MIN_SECRET_BYTES) {
      throw secret.invalid("HS256 needs a secret of at least " + MIN_SECRET_BYTES + " bytes");
    }
    return new Secret(secret.text());
  }
}

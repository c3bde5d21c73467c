package io.tallygate.config;

import static io.tallygate.config.SettingsException.parsing;
import static io.tallygate.config.SettingsException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.net.URI;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which users' tokens are accepted.
 *
 * @param secret never split, because a secret may contain commas, and a part may be easy to guess
 * @param secrets every HS256 secret, including those of {@code secret}; several during a rotation
 * @param publicKeys not a setting: the constructor reads them from {@code publicKeyFiles}
 * @param issuer empty if any will do
 * @param audiences empty if any will do, unless {@code allowMissingAudience} is set
 * @param allowMissingAudience whether the issuer's tokens may name no audience
 * @param leeway how far the issuer's clock may be ahead of the gateway's
 */
public record JwtSettings(
    @Setting(separators = "") List<Secret> secret,
    @Setting(separators = ",\r\n") List<Secret> secrets,
    @Setting List<String> publicKeyFiles,
    @JsonIgnore List<PublicKey> publicKeys,
    @Setting @Nullable URI jwksUrl,
    @Setting(byDefault = "10m", min = "1s", max = "1d") Duration jwksRefresh,
    @Setting String issuer,
    @Setting @JsonProperty("audience") List<String> audiences,
    @Setting boolean allowMissingAudience,
    @Setting(builder = RequiredClaim.Section.class) List<RequiredClaim> requiredClaims,
    @Setting(byDefault = "sub") String userClaim,
    @Setting(byDefault = "30s", min = "0s", max = "5m") Duration leeway) {
  private static final int MIN_SECRET_BYTES = 32;

  public JwtSettings {
    if (!publicKeyFiles.isEmpty() || jwksUrl != null) {
      String reason = "a provider's keys sign other apps' tokens too, so it is required";
      String advice = "; if its tokens have no 'aud', set jwt.allowMissingAudience";
      require(!issuer.isEmpty(), "issuer", "", reason);
      require(!audiences.isEmpty() || allowMissingAudience, "audience", "", reason + advice);
    }
    secret.forEach(each -> checkLength("secret", each));
    secrets.forEach(each -> checkLength("secrets", each));
    secrets = Stream.concat(secret.stream(), secrets.stream()).toList();
    publicKeys = publicKeyFiles.stream().flatMap(JwtSettings::readKeys).toList();
  }

  public boolean hasKeys() {
    return !secrets.isEmpty() || !publicKeys.isEmpty() || jwksUrl != null;
  }

  private static void checkLength(String key, Secret secret) {
    String reason = "HS256 needs a secret of at least " + MIN_SECRET_BYTES + " bytes";
    require(secret.reveal().getBytes(UTF_8).length >= MIN_SECRET_BYTES, key, secret, reason);
  }

  private static Stream<PublicKey> readKeys(String file) {
    return parsing("publicKeyFiles", file, PemFiles::publicKeys).stream();
  }
}

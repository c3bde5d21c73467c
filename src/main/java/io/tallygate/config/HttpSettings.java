package io.tallygate.config;

import static io.tallygate.config.PemFiles.unencrypted;
import static io.tallygate.config.SettingsException.parsing;
import static io.tallygate.config.SettingsException.require;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a listener treats connections, proxies and browsers.
 *
 * @param corsOrigins in lower case, or {@link #ANY_ORIGIN}
 * @param publicMaxAge how long a cache may serve an anonymous read without asking again
 * @param idleTimeout the longest that a connection may go without taking a reply
 * @param maxStreams of live counts
 */
public record HttpSettings(
    @Setting(builder = TlsFiles.class) @Nullable Tls tls,
    @Setting List<CidrRange> trustedProxies,
    @Setting List<String> corsOrigins,
    @Setting(byDefault = "2s", min = "0s", max = "1h") Duration publicMaxAge,
    @Setting(byDefault = "2m", min = "1s", max = "1h") Duration idleTimeout,
    @Setting(byDefault = "30s", min = "100ms", max = "10m") Duration bodyTimeout,
    @Setting(byDefault = "20000", min = "1", max = "10000000") int maxConnections,
    @Setting(byDefault = "15000", min = "1", max = "10000000") int maxStreams) {
  public static final String ANY_ORIGIN = "*";

  /** The defaults without caching, for a listener that is not public. */
  public static final HttpSettings PLAIN =
      SettingsBinder.bind(Map.of(), HttpSettings.class, Map.of()).uncached();

  public HttpSettings {
    String expected =
        "expected * or an origin such as https://app.example, with no path or final /";
    for (String origin : corsOrigins) {
      boolean valid = origin.matches("(?i)\\*|[a-z][a-z0-9+.-]*://[a-z0-9._:\\[\\]-]+");
      require(valid, "corsOrigins", origin, expected);
    }
    corsOrigins = corsOrigins.stream().map(Ascii::toLowerCase).toList();
  }

  public HttpSettings uncached() {
    return new HttpSettings(
        tls,
        trustedProxies,
        corsOrigins,
        Duration.ZERO,
        idleTimeout,
        bodyTimeout,
        maxConnections,
        maxStreams);
  }

  /** The content of two PEM files. */
  public record Tls(String certificates, Secret key) {}

  /** The key's path is treated as a secret, in case the key itself was put there. */
  record TlsFiles(@Setting String certificateFile, @Setting Secret keyFile)
      implements Setting.Builder {
    @Override
    public @Nullable Tls build() {
      if (certificateFile.isEmpty() && keyFile.isEmpty()) {
        return null;
      }
      return new Tls(
          parsing("certificateFile", certificateFile, file -> unencrypted(file, "CERTIFICATE")),
          new Secret(
              parsing("keyFile", keyFile, file -> unencrypted(file.reveal(), "PRIVATE KEY"))));
    }
  }
}

package io.tallygate.config;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a listener meets the network.
 *
 * @param corsOrigins in lower case, or {@link #ANY_ORIGIN}
 * @param publicMaxAge how long a cache may serve an anonymous read without asking again
 * @param idleTimeout the longest that a connection may go without taking a reply
 */
public record HttpSettings(
    @Nullable Tls tls,
    List<Network> trustedProxies,
    List<String> corsOrigins,
    Duration publicMaxAge,
    Duration idleTimeout,
    Duration bodyTimeout,
    int maxConnections) {
  public static final String ANY_ORIGIN = "*";

  private static final Pattern ORIGIN = Pattern.compile("[a-z][a-z0-9+.-]*://[a-z0-9._:\\[\\]-]+");

  /** For a listener that faces no public. */
  public static final HttpSettings PLAIN = from(Section.EMPTY).uncached();

  /** The content of two PEM files. */
  public record Tls(String certificates, Secret key) {}

  public HttpSettings uncached() {
    return new HttpSettings(
        tls, trustedProxies, corsOrigins, Duration.ZERO, idleTimeout, bodyTimeout, maxConnections);
  }

  static HttpSettings from(Section http) {
    http.allowOnly(
        "tls",
        "trustedProxies",
        "corsOrigins",
        "publicMaxAge",
        "idleTimeout",
        "bodyTimeout",
        "maxConnections");
    return new HttpSettings(
        tls(http.section("tls").allowOnly("certificateFile", "keyFile")),
        http.list("trustedProxies").items().stream().map(Network::from).toList(),
        http.list("corsOrigins").items().stream().map(HttpSettings::origin).toList(),
        http.value("publicMaxAge").orElse("2s").duration("0s", "1h"),
        http.value("idleTimeout").orElse("2m").duration("1s", "1h"),
        http.value("bodyTimeout").orElse("30s").duration("100ms", "10m"),
        http.value("maxConnections").orElse("20000").number(1, 10_000_000));
  }

  /** The key's path is hidden, in case the key itself was put there. */
  private static @Nullable Tls tls(Section tls) {
    Value certificates = tls.value("certificateFile");
    Value key = tls.value("keyFile").asSecret();
    if (!certificates.isGiven() && !key.isGiven()) {
      return null;
    }
    return new Tls(pem(certificates, "CERTIFICATE"), new Secret(pem(key, "PRIVATE KEY")));
  }

  private static String pem(Value file, String label) {
    String content = PemKeys.content(file);
    if (!content.contains(label + "-----") || content.contains("ENCRYPTED ")) {
      throw file.invalid("expected a PEM file with an unencrypted " + label);
    }
    return content;
  }

  private static String origin(Value origin) {
    String text = Ascii.toLowerCase(origin.text());
    if (!text.equals(ANY_ORIGIN) && !ORIGIN.matcher(text).matches()) {
      throw origin.invalid(
          "expected * or an origin such as https://app.example, with no path or final /");
    }
    return text;
  }
}

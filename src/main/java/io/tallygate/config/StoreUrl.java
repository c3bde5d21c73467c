package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of {@code scheme://user:password@host:port,host:port/path?name=value}.
 *
 * <p>Parsed by hand, because {@link java.net.URI} takes one host and its errors quote the password.
 */
final class StoreUrl {
  private static final Pattern FORM =
      Pattern.compile(
          "(?<scheme>[A-Za-z-]+)://"
              + "(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
              + "(?<hosts>[^/?@]*)(?:/(?<path>[^?@]*))?(?:\\?(?<query>[^@]*))?");

  private final Matcher parts;

  StoreUrl(Secret url) {
    parts = FORM.matcher(url.reveal());
    require(
        parts.matches(),
        "expected scheme://user:password@host:port, with any / ? or @ in a part percent-encoded");
  }

  String scheme() {
    return Ascii.toLowerCase(part("scheme"));
  }

  String user() {
    return decode(part("user"));
  }

  boolean hasPassword() {
    return parts.group("password") != null;
  }

  Secret password() {
    return new Secret(decode(part("password")));
  }

  List<HostAndPort> hosts(int defaultPort) {
    var hosts = Splitter.on(',').trimResults().splitToStream(part("hosts"));
    return hosts.map(host -> address(host, defaultPort)).toList();
  }

  /** Returns what follows the slash after the hosts. */
  String path() {
    return decode(part("path"));
  }

  Map<String, String> parameters(List<String> known) {
    String supported = known.isEmpty() ? "none is" : "these are: " + String.join(", ", known);
    var parameters = new HashMap<String, String>();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(part("query"))) {
      int equals = pair.indexOf('=');
      require(equals >= 0, "expected name=value after the ?");
      String name = pair.substring(0, equals);
      require(known.contains(name), "the parameter " + name + " is not supported; " + supported);
      require(!parameters.containsKey(name), "the parameter " + name + " is given twice");
      parameters.put(name, decode(pair.substring(equals + 1)).strip());
    }
    return parameters;
  }

  private static HostAndPort address(String host, int defaultPort) {
    String reason = "a host is missing or malformed: expected host:port or [::1]:port";
    return HostAndPortParser.parse(host)
        .map(address -> address.withDefaultPort(defaultPort))
        .filter(address -> address.getPort() > 0)
        .orElseThrow(() -> new SettingsException(reason));
  }

  private String part(String name) {
    return requireNonNullElse(parts.group(name), "");
  }

  private static String decode(String part) {
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new SettingsException("a % is not followed by two hex digits; write a % itself as %25");
    }
  }
}

package io.tallygate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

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
 * <p>{@link java.net.URI} takes only one host, and its errors quote the password.
 */
final class StoreUrl {
  private static final Pattern FORM =
      Pattern.compile(
          "(?<scheme>[A-Za-z-]+)://"
              + "(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
              + "(?<hosts>[^/?@]*)(?:/(?<path>[^?@]*))?(?:\\?(?<query>[^@]*))?");

  private final Value url;
  private final Matcher parts;

  StoreUrl(Value url) {
    this.url = url;
    this.parts = FORM.matcher(url.text());
    if (!parts.matches()) {
      throw url.invalid(
          "expected scheme://user:password@host:port, with any / ? or @ in a part percent-encoded");
    }
  }

  String scheme() {
    return Ascii.toLowerCase(parts.group("scheme"));
  }

  String user() {
    return decode(part("user"));
  }

  boolean hasPassword() {
    return parts.group("password") != null;
  }

  String password() {
    return decode(part("password"));
  }

  List<HostAndPort> hosts(int defaultPort) {
    return Splitter.on(',')
        .trimResults()
        .splitToStream(part("hosts"))
        .map(host -> address(host, defaultPort))
        .toList();
  }

  /** What follows the slash after the hosts. */
  String path() {
    return decode(part("path"));
  }

  Map<String, String> parameters(String... known) {
    var parameters = new HashMap<String, String>();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(part("query"))) {
      List<String> sides = Splitter.on('=').limit(2).splitToList(pair);
      String name = sides.get(0);
      if (sides.size() < 2) {
        throw url.invalid("expected name=value after the ?");
      }
      if (!List.of(known).contains(name)) {
        String supported = known.length == 0 ? "none is" : "these are: " + String.join(", ", known);
        throw url.invalid("the parameter " + name + " is not supported; " + supported);
      }
      if (parameters.put(name, decode(sides.get(1))) != null) {
        throw url.invalid("the parameter " + name + " is given twice");
      }
    }
    return parameters;
  }

  private HostAndPort address(String host, int defaultPort) {
    return Addresses.parse(host)
        .map(address -> address.withDefaultPort(defaultPort))
        .filter(address -> address.getPort() > 0)
        .orElseThrow(
            () -> url.invalid("a host is missing or malformed: expected host:port or [::1]:port"));
  }

  private String part(String name) {
    String part = parts.group(name);
    return part == null ? "" : part;
  }

  private String decode(String part) {
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw url.invalid("a % is not followed by two hex digits; write a % itself as %25");
    }
  }
}

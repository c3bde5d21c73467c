package io.tallygate.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.util.Optional;

/** Parses {@code host} and {@code host:port}, where an IPv6 address must be in brackets. */
public final class HostAndPortParser {
  private static final CharMatcher NEVER_IN_A_HOST =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl()).or(CharMatcher.anyOf("/?#@,;\"'"));

  private HostAndPortParser() {}

  static Optional<HostAndPort> parse(String text) {
    try {
      return Optional.of(HostAndPort.fromString(text).requireBracketsForIPv6())
          .filter(address -> !address.getHost().isEmpty())
          .filter(address -> NEVER_IN_A_HOST.matchesNoneOf(address.getHost()));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  public static boolean isLoopback(HostAndPort address) {
    String host = address.getHost();
    return InetAddresses.isInetAddress(host)
        ? InetAddresses.forString(host).isLoopbackAddress()
        : Ascii.equalsIgnoreCase(host, "localhost");
  }
}

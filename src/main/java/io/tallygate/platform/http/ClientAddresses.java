package io.tallygate.platform.http;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.netty.util.NetUtil;
import io.tallygate.config.CidrRange;
import io.vertx.core.http.HttpHeaders;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a client's IP address. X-Forwarded-For is believed only as far as trusted proxies wrote it,
 * whereas Vert.x Web would believe all of it.
 */
public final class ClientAddresses {
  private static final CharSequence FORWARDED_FOR = HttpHeaders.createOptimized("X-Forwarded-For");
  private static final Splitter HOPS = Splitter.on(',').trimResults().omitEmptyStrings();
  private static final int IPV6_NETWORK_BYTES = 8;

  private final List<CidrRange> trustedProxies;

  public ClientAddresses(List<CidrRange> trustedProxies) {
    this.trustedProxies = trustedProxies;
  }

  /** Returns an IPv4 address or an IPv6 /64 network, since one subscriber has a whole /64. */
  public String of(ApiRequest request) {
    String peer = request.http.connection().remoteAddress().hostAddress();
    return of(peer, request.headers(FORWARDED_FOR));
  }

  String of(String peer, List<String> forwardedFor) {
    InetAddress client = requireNonNull(parse(peer));
    if (isTrusted(client)) {
      client = lastUntrusted(client, HOPS.splitToList(String.join(",", forwardedFor)));
    }
    return client instanceof Inet6Address
        ? HexFormat.of().formatHex(client.getAddress(), 0, IPV6_NETWORK_BYTES) + "/64"
        : client.getHostAddress();
  }

  /** If a hop is not an IP address, the proxy that reported it counts as the client. */
  private InetAddress lastUntrusted(InetAddress proxy, List<String> hops) {
    InetAddress client = proxy;
    for (String hop : Lists.reverse(hops)) {
      InetAddress earlier = isTrusted(client) ? parse(withoutPort(hop)) : null;
      if (earlier == null) {
        break;
      }
      client = earlier;
    }
    return client;
  }

  private boolean isTrusted(InetAddress address) {
    return trustedProxies.stream().anyMatch(network -> network.contains(address));
  }

  /** Some proxies write {@code 192.0.2.1:5000} or {@code [2001:db8::1]:5000}. */
  private static String withoutPort(String hop) {
    int colon = hop.lastIndexOf(':');
    boolean hasPort = colon > 0 && (hop.indexOf(':') == colon || hop.charAt(colon - 1) == ']');
    return hasPort ? hop.substring(0, colon) : hop;
  }

  /** Returns null for a host name, without asking DNS. */
  private static @Nullable InetAddress parse(String text) {
    int zone = text.indexOf('%');
    return NetUtil.createInetAddressFromIpAddressString(zone < 0 ? text : text.substring(0, zone));
  }
}

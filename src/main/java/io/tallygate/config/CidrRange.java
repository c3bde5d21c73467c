package io.tallygate.config;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;

/** A range of IPv4 or IPv6 addresses: those that share their first bits with {@code base}. */
public record CidrRange(InetAddress base, int prefixBits) {
  /** Reads CIDR notation, or one address. */
  static CidrRange parse(String text) {
    List<String> parts = Splitter.on('/').limit(2).splitToList(text);
    if (InetAddresses.isInetAddress(parts.get(0))) {
      InetAddress base = InetAddresses.forString(parts.get(0));
      int all = base.getAddress().length * Byte.SIZE;
      Integer bits = parts.size() == 1 ? Integer.valueOf(all) : Ints.tryParse(parts.get(1));
      if (bits != null && bits >= 0 && bits <= all) {
        return new CidrRange(base, bits);
      }
    }
    throw new SettingsException(
        "expected an IP address or a range, such as 10.0.0.0/8 or fd00::/8");
  }

  public boolean contains(InetAddress address) {
    byte[] ours = base.getAddress();
    byte[] theirs = address.getAddress();
    return ours.length == theirs.length
        && new BigInteger(1, ours).xor(new BigInteger(1, theirs)).bitLength()
            <= ours.length * Byte.SIZE - prefixBits;
  }
}

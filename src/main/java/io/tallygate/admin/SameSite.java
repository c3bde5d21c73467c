package io.tallygate.admin;

import com.google.common.net.HostAndPort;
import io.tallygate.http.Call;
import io.tallygate.http.Refusal;
import io.tallygate.settings.Addresses;
import java.util.Set;

/**
 * Keeps other websites from the routes that {@code dev} leaves open. Loopback alone does not: a
 * page can make its visitor's browser post there, or point its own host name there and read the
 * replies.
 */
final class SameSite {
  /** What a browser says of the console's own calls, and of an address that was typed. */
  private static final Set<String> OWN = Set.of("same-origin", "none");

  private SameSite() {}

  static void require(Call call) {
    HostAndPort authority = call.authority();
    if (authority == null || !Addresses.isLoopback(authority)) {
      throw forbidden("Without an admin key, the host must be localhost or a loopback address.");
    }
    String origin = call.header("Origin");
    String site = call.header("Sec-Fetch-Site");
    if ((origin != null && !origin.equals("http://" + authority))
        || (site != null && !OWN.contains(site))) {
      throw forbidden("A page of another site needs an admin key.");
    }
  }

  private static Refusal forbidden(String detail) {
    return Refusal.of(403, "forbidden", detail);
  }
}

package io.tallygate.ops.admin;

import com.google.common.net.HostAndPort;
import io.tallygate.config.Addresses;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.Call;
import java.util.Set;

/**
 * Keeps other websites from the routes that {@code dev} leaves open. Loopback alone does not: a
 * page can make its visitor's browser post there, or point its own host name there and read the
 * replies.
 */
final class CsrfGuard {
  /** What a browser says of the console's own calls, and of an address that was typed. */
  private static final Set<String> OWN = Set.of("same-origin", "none");

  private CsrfGuard() {}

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

  private static ProblemException forbidden(String detail) {
    return ProblemException.of(403, "forbidden", detail);
  }
}

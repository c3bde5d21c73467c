package io.tallygate.app.dev;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The address that private servers listen on, and free ports there. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  // Below the ephemeral range, so no outgoing connection can take the port of a restarting server.
  private static final int FIRST_PORT = 20_000;
  private static final int LAST_PORT = 32_000;
  private static final int ATTEMPTS = 1000;
  private static final Set<Integer> handedOut = ConcurrentHashMap.newKeySet();

  private Loopback() {}

  /** Returns a port that nothing listens on, and never the same one twice. */
  public static int freePort() {
    return ThreadLocalRandom.current()
        .ints(ATTEMPTS, FIRST_PORT, LAST_PORT)
        .filter(port -> handedOut.add(port) && isFree(port))
        .findFirst()
        .orElseThrow(() -> new DevServerException("Found no free port on " + HOST));
  }

  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddresses.forString(HOST), port);
  }

  private static boolean isFree(int port) {
    try (var probe = new ServerSocket()) {
      probe.bind(address(port));
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}

package io.tallygate.testing;

import static io.tallygate.app.dev.Loopback.HOST;

import io.tallygate.app.cli.Main;
import io.tallygate.app.dev.Loopback;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.List;

/**
 * The {@code dev} command with no settings. It starts at its first use, and runs until the JVM
 * exits.
 */
public final class SharedDev {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final int PORT = Loopback.freePort();
  private static final int ADMIN_PORT = Loopback.freePort();

  public static final String URL = "http://" + HOST + ":" + PORT;
  public static final String ADMIN_URL = "http://" + HOST + ":" + ADMIN_PORT;

  /** Has no credentials. */
  public static final Client CLIENT = new Client(PORT, ADMIN_PORT, null, null);

  static {
    var data = Cleanup.temporaryFolder().resolve("data").toString();
    var command = Jvm.ofClass(Main.class.getName()).command(List.of(), "dev", "--data", data);
    command.environment().keySet().removeIf(name -> name.startsWith("TALLYGATE_"));
    command.environment().put("TALLYGATE_LISTEN", HOST + ":" + PORT);
    command.environment().put("TALLYGATE_ADMIN_LISTEN", HOST + ":" + ADMIN_PORT);
    var dev =
        ChildProcess.start(command.redirectErrorStream(true).redirectOutput(Redirect.DISCARD));
    Cleanup.atExit(stopper(dev));
    // A lambda would belong to this class, which the polling thread cannot use until it is loaded.
    Waiting.until("dev is ready", LIMIT, CLIENT::isReady);
  }

  private SharedDev() {}

  /** Only a gentle stop ends its Redis and PostgreSQL too. */
  private static AutoCloseable stopper(Process dev) {
    return () -> {
      dev.destroy();
      ChildProcess.awaitExit(dev, LIMIT);
    };
  }
}

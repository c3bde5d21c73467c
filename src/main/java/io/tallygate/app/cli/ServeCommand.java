package io.tallygate.app.cli;

import io.tallygate.app.Gateway;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.Right;
import io.tallygate.config.Settings;
import io.tallygate.config.SettingsException;
import io.tallygate.platform.metrics.Meters;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** Runs a gateway until it is told to stop. */
@Command(name = "serve", description = "Migrates the schema, then serves and drains.")
final class ServeCommand implements Callable<Integer> {
  private static final int MIN_KEY_BYTES = 16;

  @Override
  public Integer call() {
    LiveSettings live = LiveSettings.load(System.getenv(), MIN_KEY_BYTES);
    Settings settings = live.get();
    settings.requirePostgres();
    boolean hasWriter =
        !settings.serviceKeys().isEmpty()
            || settings.jwt().hasKeys()
            || settings.keys().stream().anyMatch(key -> key.may(Right.WRITE))
            || settings.types().takesVisitors();
    if (!hasWriter) {
      throw new SettingsException(
          "TALLYGATE_SERVICE_KEYS is not set, and neither is TALLYGATE_JWT_SECRET,"
              + " jwt.publicKeyFiles or jwt.jwksUrl: nobody could write");
    }
    return untilStopped(live, false, () -> {}, () -> {});
  }

  /**
   * Never returns normally: the process ends at a signal, once the gateway has stopped.
   *
   * @param afterStop runs last, even if the start fails
   */
  static int untilStopped(
      LiveSettings settings, boolean open, Runnable afterStart, Runnable afterStop) {
    var runner = new VertxRunner(settings.get());
    JitDirectives.loadInBackground();
    Meters.prepare();
    var running = new AtomicReference<Gateway>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(runner, running.get(), afterStop)));
    Gateway gateway = runner.await(context -> Gateway.start(context, settings, open));
    running.set(gateway);
    afterStart.run();
    return runner.await(context -> gateway.misconfigured().map(1));
  }

  private static void stop(VertxRunner runner, @Nullable Gateway gateway, Runnable afterStop) {
    try {
      if (gateway != null) {
        boolean allStored = runner.await(context -> gateway.stop());
        LoggerFactory.getLogger(ServeCommand.class)
            .info(allStored ? "Stopped, with everything stored" : "Stopped");
      }
    } finally {
      afterStop.run();
    }
  }
}

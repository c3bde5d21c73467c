package io.tallygate.platform.async;

import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A set of {@link BackgroundLoop}s on one context, which start and stop together. */
public final class BackgroundLoops {
  private final Context context;
  private final List<BackgroundLoop> loops = new ArrayList<>();

  public BackgroundLoops(Context context) {
    this.context = context;
  }

  public BackgroundLoop add(Supplier<Future<Duration>> step) {
    var loop = new BackgroundLoop(context, step);
    loops.add(loop);
    return loop;
  }

  public void start() {
    loops.forEach(BackgroundLoop::wake);
  }

  /**
   * Completes when the running steps have ended. A caller that does not wait for that needs steps
   * that are safe to interrupt.
   */
  public Future<?> stop() {
    return Future.join(loops.stream().map(BackgroundLoop::stop).toList());
  }
}

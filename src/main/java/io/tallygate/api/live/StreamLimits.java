package io.tallygate.api.live;

import io.micrometer.core.instrument.Gauge;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.metrics.Meters;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the streams of all event loops, and the memory of their headers and targets. Safe from any
 * thread.
 */
public final class StreamLimits {
  private static final int HEAP_DIVISOR = 3;
  private static final int BYTES_PER_TARGET = 450;

  private final int maxStreams;
  private final long maxBytes = Runtime.getRuntime().maxMemory() / HEAP_DIVISOR;
  private final AtomicInteger streams = new AtomicInteger();
  private final AtomicInteger targets = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();
  private volatile boolean closed;

  public StreamLimits(int maxStreams) {
    this.maxStreams = maxStreams;
    Gauge.builder("tallygate.streams.open", streams::get)
        .description("Streams of live counts")
        .register(Meters.REGISTRY);
    Gauge.builder("tallygate.streams.targets", targets::get)
        .description("Targets that streams watch, counted once on each event loop")
        .register(Meters.REGISTRY);
  }

  /** Makes every stream end within a second. */
  public void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }

  /** Counts one more stream and the memory that it holds, or throws a 503. */
  void acquireStream(long streamBytes) {
    if (bytes.get() >= maxBytes) {
      throw full("Streams hold as much of this gateway's memory as they may.");
    }
    if (streams.getAndUpdate(open -> Math.min(open + 1, maxStreams)) == maxStreams) {
      throw full("This gateway has " + maxStreams + " streams, which is its http.maxStreams.");
    }
    bytes.addAndGet(streamBytes);
  }

  void releaseStream(long streamBytes) {
    bytes.addAndGet(-streamBytes);
    streams.decrementAndGet();
  }

  /** {@code change} is 1 or -1. The id is held as text, and again in the JSON. */
  void countTarget(String id, int change) {
    targets.addAndGet(change);
    bytes.addAndGet(change * (BYTES_PER_TARGET + 4L * id.length()));
  }

  private static ProblemException full(String detail) {
    return new ProblemException(new Problem(503, "unavailable", detail, 5));
  }
}

package io.tallygate.api.live;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tallygate.api.TargetJson;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Problem;
import io.tallygate.platform.http.Response;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One caller's stream. It remembers only which version of each target it has sent, and sends
 * nothing until the last event has been written. So a slow reader skips to the latest values.
 * Confined to one event loop.
 */
final class LiveStream implements Response.Chunks {
  private static final byte[] EVENT_START = "event: targets\ndata: {\"items\":[".getBytes(US_ASCII);
  private static final byte[] EVENT_END = "]}\n\n".getBytes(US_ASCII);

  private static final int SENT_FAILURE = -1;

  final List<WatchedTarget> targets;

  /** The {@link System#nanoTime} at which it may next send. */
  long dueNanos;

  private final Caller caller;
  private final BooleanSupplier mayGoOn;
  private final long heartbeatNanos;
  private final Consumer<LiveStream> onClose;
  private final int[] sentVersions;
  private @Nullable Promise<Buffer> waiting;
  private long sentNanos;
  private boolean started;
  private boolean closed;

  LiveStream(
      List<WatchedTarget> targets,
      Caller caller,
      BooleanSupplier mayGoOn,
      Duration heartbeat,
      Consumer<LiveStream> onClose) {
    this.targets = targets;
    this.caller = caller;
    this.mayGoOn = mayGoOn;
    this.heartbeatNanos = heartbeat.toNanos();
    this.onClose = onClose;
    this.sentVersions = new int[targets.size()];
  }

  @Override
  public Future<Buffer> next() {
    if (closed) {
      return succeededFuture(Buffer.buffer(0));
    }
    if (!started) {
      started = true;
      sentNanos = System.nanoTime();
      // Delays differ, so that the callers of a gateway that stops do not all return at once.
      String retry = "retry: " + ThreadLocalRandom.current().nextInt(500, 3000) + "\n";
      return succeededFuture(Buffer.buffer(retry).appendBuffer(event(takeChanges())));
    }
    waiting = Promise.promise();
    return waiting.future();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      onClose.accept(this);
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** Sends what has changed, or a comment that keeps proxies from timing out, or the end. */
  void send(long nowNanos) {
    if (!mayGoOn.getAsBoolean()) {
      close();
    }
    Promise<Buffer> reader = waiting;
    if (reader == null) {
      return;
    }
    List<byte[]> changes = closed ? List.of() : takeChanges();
    if (closed || !changes.isEmpty() || nowNanos - sentNanos >= heartbeatNanos) {
      waiting = null;
      sentNanos = nowNanos;
      reader.complete(changes.isEmpty() ? Buffer.buffer(closed ? "" : ":\n\n") : event(changes));
    }
  }

  private List<byte[]> takeChanges() {
    var changes = new ArrayList<byte[]>();
    for (int i = 0; i < sentVersions.length; i++) {
      WatchedTarget target = targets.get(i);
      Problem failure = target.failure;
      if (failure != null && sentVersions[i] <= 0) {
        // The last known state may be of any age, so it is only for those who have already seen it.
        if (sentVersions[i] == 0) {
          changes.add(TargetJson.entry(caller, target.read, failure));
        }
        sentVersions[i] = SENT_FAILURE;
        continue;
      }
      WatchedTarget.Entry entry = target.entryFor(caller);
      if (entry.version() != sentVersions[i]) {
        sentVersions[i] = entry.version();
        changes.add(entry.json());
      }
    }
    return changes;
  }

  private static Buffer event(List<byte[]> entries) {
    int size = EVENT_START.length + EVENT_END.length;
    for (byte[] entry : entries) {
      size += entry.length + 1;
    }
    Buffer event = Buffer.buffer(size).appendBytes(EVENT_START);
    for (int i = 0; i < entries.size(); i++) {
      (i == 0 ? event : event.appendByte((byte) ',')).appendBytes(entries.get(i));
    }
    return event.appendBytes(EVENT_END);
  }
}

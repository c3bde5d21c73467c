package io.tallygate.platform.http;

import static java.util.Comparator.comparingLong;

import com.google.common.util.concurrent.RateLimiter;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Limits the memory that all connections together hold for request lines and headers. Vert.x limits
 * only the size of each request.
 *
 * <p>Past the limit, the connections that have been silent longest are closed. Turning away the
 * newest instead would let a few stalled clients lock out every long request.
 *
 * <p>A closed connection frees its buffers only after its event loop has read all the sockets that
 * are ready, which may be thousands. So there is a second limit, at twice the first, that counts
 * those too, and at which large reads are dropped. Safe from any thread.
 */
final class HeaderMemoryBudget {
  private static final Logger log = LoggerFactory.getLogger(HeaderMemoryBudget.class);

  private final long limitBytes;
  private final Map<HeaderMemoryMeter, Long> open = new HashMap<>();
  private final Map<HeaderMemoryMeter, Long> closing = new HashMap<>();
  private final RateLimiter oncePerMinute = RateLimiter.create(1.0 / 60);
  private long openBytes;
  private long closingBytes;

  private volatile boolean exhausted;

  private record Candidate(HeaderMemoryMeter connection, long silenceNanos) {}

  HeaderMemoryBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Whether the second limit is reached. */
  boolean isExhausted() {
    return exhausted;
  }

  /** Records what a connection holds, and closes others if that exceeds the limit. */
  synchronized void charge(HeaderMemoryMeter connection, long bytes) {
    if (closing.containsKey(connection)) {
      closingBytes += replace(closing, connection, bytes);
    } else {
      openBytes += replace(open, connection, bytes);
    }
    if (openBytes > limitBytes) {
      warn();
      closeLongestSilent();
    }
    exhausted = openBytes + closingBytes > 2 * limitBytes;
  }

  /** Forgets a connection that has closed. */
  synchronized void release(HeaderMemoryMeter connection) {
    openBytes -= remove(open, connection);
    closingBytes -= remove(closing, connection);
    exhausted = openBytes + closingBytes > 2 * limitBytes;
  }

  /** Frees an eighth of the limit, so that the next charges need not sort again. */
  private void closeLongestSilent() {
    long now = System.nanoTime();
    var candidates =
        open.keySet().stream()
            .map(connection -> new Candidate(connection, connection.silenceNanos(now)))
            .sorted(comparingLong(Candidate::silenceNanos).reversed())
            .iterator();
    while (openBytes > limitBytes - limitBytes / 8 && candidates.hasNext()) {
      HeaderMemoryMeter connection = candidates.next().connection();
      long bytes = remove(open, connection);
      openBytes -= bytes;
      closingBytes += bytes;
      closing.put(connection, bytes);
      connection.close();
    }
  }

  /** Returns by how much the connection's charge rose. */
  private static long replace(
      Map<HeaderMemoryMeter, Long> charges, HeaderMemoryMeter connection, long bytes) {
    long before = remove(charges, connection);
    if (bytes > 0) {
      charges.put(connection, bytes);
    }
    return bytes - before;
  }

  private static long remove(Map<HeaderMemoryMeter, Long> charges, HeaderMemoryMeter connection) {
    Long bytes = charges.remove(connection);
    return bytes == null ? 0 : bytes;
  }

  private void warn() {
    if (oncePerMinute.tryAcquire()) {
      log.warn(
          "Closing the connections that have been silent longest: request lines and headers hold"
              + " over {} MiB, a sixteenth of the heap",
          limitBytes >> 20);
    }
  }
}

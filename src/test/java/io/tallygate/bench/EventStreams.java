package io.tallygate.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.app.dev.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Open streams of server-sent events. The gateway needs the cores, so one thread reads them all,
 * and looks only at the last bytes of a read unless the stream has a listener.
 */
final class EventStreams implements AutoCloseable {
  private static final String REQUEST =
      "GET %s HTTP/1.1\r\nHost: bench\r\nAccept: text/event-stream\r\nAuthorization: Bearer %s\r\n\r\n";
  private static final String EVENT_END = "]}\n\n\r\n";
  private static final String LAST_CHUNK = "0\r\n\r\n";
  private static final int OPENED_AT_ONCE = 100;
  private static final int TIMEOUT_MILLIS = 30_000;

  private final List<SocketChannel> connections = new ArrayList<>();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(64 * 1024);
  private final AtomicLong events = new AtomicLong();
  private final Thread reader = new Thread(this::readAll, "streams");
  private final Selector selector;
  private volatile boolean running = true;
  private volatile @Nullable String failure;

  /** The listener gets all that follows the first event, on the reading thread. */
  record Viewer(String path, String token, @Nullable Consumer<String> listener) {}

  EventStreams() {
    try {
      selector = Selector.open();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns once each stream has had its first event. */
  void open(int port, List<Viewer> viewers) {
    var address = new InetSocketAddress(InetAddresses.forString(Loopback.HOST), port);
    try {
      for (List<Viewer> some : Lists.partition(viewers, OPENED_AT_ONCE)) {
        int first = connections.size();
        for (Viewer viewer : some) {
          request(address, viewer);
        }
        for (int i = first; i < connections.size(); i++) {
          awaitFirstEvent(connections.get(i));
          connections.get(i).configureBlocking(false);
          connections.get(i).register(selector, SelectionKey.OP_READ, viewers.get(i));
        }
      }
    } catch (IOException e) {
      throw new BenchException(
          "Opening stream %s failed; is ulimit -n high enough? %s"
              .formatted(connections.size(), e));
    }
    reader.start();
  }

  /** Counts the reads that ended an event, so two events that arrive together count as one. */
  long events() {
    return events.get();
  }

  void checkStillOpen() {
    if (failure != null) {
      throw new BenchException("A stream ended: " + failure);
    }
  }

  @Override
  public void close() {
    running = false;
    selector.wakeup();
    Uninterruptibles.joinUninterruptibly(reader);
    try {
      selector.close();
      for (var connection : connections) {
        connection.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void request(InetSocketAddress address, Viewer viewer) throws IOException {
    var connection = SocketChannel.open(address);
    connections.add(connection);
    // A reset frees the port at once. Otherwise a few rounds would use up the ephemeral ports.
    connection.setOption(StandardSocketOptions.SO_LINGER, 0);
    connection.socket().setSoTimeout(TIMEOUT_MILLIS);
    connection.write(ISO_8859_1.encode(REQUEST.formatted(viewer.path(), viewer.token())));
  }

  private static void awaitFirstEvent(SocketChannel connection) throws IOException {
    var bytes = new byte[4096];
    String reply = "";
    while (!reply.contains(EVENT_END)) {
      int length = connection.socket().getInputStream().read(bytes);
      reply += new String(bytes, 0, Math.max(0, length), ISO_8859_1);
      if (length < 0 || (reply.contains("\r\n") && !reply.startsWith("HTTP/1.1 200"))) {
        throw new BenchException("A stream was refused: " + reply);
      }
    }
  }

  private void readAll() {
    try {
      while (running) {
        selector.select(this::read);
      }
    } catch (IOException | RuntimeException e) {
      failure = e.toString();
    }
  }

  private void read(SelectionKey key) {
    try {
      if (((SocketChannel) key.channel()).read(buffer.clear()) < 0 || endsWith(LAST_CHUNK)) {
        throw new IOException("the gateway ended it");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (endsWith(EVENT_END)) {
      events.incrementAndGet();
    }
    Consumer<String> listener = ((Viewer) key.attachment()).listener();
    if (listener != null) {
      listener.accept(ISO_8859_1.decode(buffer.flip()).toString());
    }
  }

  private boolean endsWith(String end) {
    int start = buffer.position() - end.length();
    for (int i = 0; start >= 0 && i < end.length(); i++) {
      if (buffer.get(start + i) != end.charAt(i)) {
        return false;
      }
    }
    return start >= 0;
  }
}

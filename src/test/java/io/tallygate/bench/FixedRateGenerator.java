package io.tallygate.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Iterables;
import com.google.common.io.Closer;
import com.google.common.math.Quantiles;
import io.tallygate.app.dev.Loopback;
import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.testing.GatewayProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An open-loop generator for one target. Each request is due at a fixed time and is timed from
 * then, so a server that stalls is charged for every request that it held up.
 */
final class FixedRateGenerator implements LoadGenerator {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Pattern HEADERS = Pattern.compile("(?is)content-length: (\\d+).*?\r\n\r\n");

  private final int perSecond;
  private final int connections;
  private long users;

  private static final class Connection {
    final SocketChannel channel;
    final ByteBuffer reply = ByteBuffer.allocate(4096);
    final AtomicBoolean awaitsReply = new AtomicBoolean();
    volatile long dueNanos;

    Connection(SocketChannel channel) {
      this.channel = channel;
    }
  }

  FixedRateGenerator(int perSecond, int connections) {
    this.connections = connections;
    this.perSecond = perSecond;
  }

  @Override
  public ResponseStats send(String url, List<String> lines, int targets, Duration length) {
    var request =
        "%s HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\nContent-Length: 0\r\n\r\n"
            .formatted(
                Iterables.getOnlyElement(lines).replace("{target}", "1"),
                GatewayProcess.SERVICE_KEY);
    int count = Math.toIntExact(perSecond * length.toSeconds());
    var idle = new ArrayBlockingQueue<Connection>(connections);
    var open = Closer.create();
    try (open) {
      var selector = open.register(Selector.open());
      while (idle.remainingCapacity() > 0) {
        var channel =
            open.register(SocketChannel.open(Loopback.address(URI.create(url).getPort())));
        var connection = new Connection(channel);
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, connection);
        idle.add(connection);
      }
      var answers = new FutureTask<>(() -> receive(selector, idle, count));
      new Thread(answers, "replies").start();
      sendOnTime(request, idle, count);
      return answers.get();
    } catch (IOException | InterruptedException | ExecutionException e) {
      throw new BenchException("The load at a fixed rate failed: " + e);
    }
  }

  private void sendOnTime(String request, BlockingQueue<Connection> idle, int count)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    for (long sent = 0; sent < count; sent++) {
      var user = (++users * 2654435761L & 0xffffffffL) + "-fixed";
      var bytes = ByteBuffer.wrap(request.replace("{user}", user).getBytes(ISO_8859_1));
      long due = start + sent * 1_000_000_000 / perSecond;
      while (System.nanoTime() < due) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      var connection = idle.poll(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      if (connection == null) {
        return; // The receiver has given up by now, and knows why.
      }
      connection.dueNanos = due;
      connection.awaitsReply.set(true);
      connection.channel.write(bytes);
    }
  }

  private static ResponseStats receive(Selector selector, BlockingQueue<Connection> idle, int count)
      throws IOException {
    var micros = new double[count];
    int failed = 0;
    for (int received = 0; received < count; selector.selectedKeys().clear()) {
      if (selector.select(TIMEOUT.toMillis()) == 0) {
        throw new IOException("no reply came within " + TIMEOUT);
      }
      for (var key : selector.selectedKeys()) {
        var connection = (Connection) key.attachment();
        var reply = completeReply(connection);
        if (reply != null) {
          if (!connection.awaitsReply.getAndSet(false)) {
            throw new IOException("a reply came with no request: " + reply);
          }
          micros[received++] = (System.nanoTime() - connection.dueNanos) / 1e3;
          failed += reply.startsWith("HTTP/1.1 200") ? 0 : 1;
          idle.add(connection);
        }
      }
    }
    return new ResponseStats(
        count - failed, failed, percentile(micros, 50), percentile(micros, 99));
  }

  private static @Nullable String completeReply(Connection connection) throws IOException {
    var buffer = connection.reply;
    if (connection.channel.read(buffer) <= 0) {
      throw new IOException("a connection was closed, or its reply is too long");
    }
    var text = new String(buffer.array(), buffer.arrayOffset(), buffer.position(), ISO_8859_1);
    var head = HEADERS.matcher(text);
    if (!head.find() || text.length() < head.end() + Integer.parseInt(head.group(1))) {
      return null;
    }
    buffer.clear();
    return text;
  }

  private static long percentile(double[] values, int index) {
    return (long) Quantiles.percentiles().index(index).computeInPlace(values);
  }
}

package io.tallygate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import io.tallygate.app.dev.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/** Connections that made one request and then stay open, as a phone's do. */
final class IdleConnections implements AutoCloseable {
  private static final byte[] REQUEST = "GET /v1/targets/post HTTP/1.1\r\n\r\n".getBytes(UTF_8);
  private static final int TIMEOUT_MILLIS = 10_000;

  private final List<SocketChannel> connections = new ArrayList<>();
  private final ByteBuffer ignored = ByteBuffer.allocate(4096);

  void open(int port, int count) {
    var address = new InetSocketAddress(InetAddresses.forString(Loopback.HOST), port);
    try {
      while (connections.size() < count) {
        var connection = SocketChannel.open(address);
        connections.add(connection);
        connection.write(ByteBuffer.wrap(REQUEST));
        connection.socket().setSoTimeout(TIMEOUT_MILLIS);
        if (connection.socket().getInputStream().read() < 0) {
          throw new IOException("the gateway closed it");
        }
        connection.configureBlocking(false);
      }
    } catch (IOException e) {
      throw new BenchException(
          "Idle connection " + connections.size() + " failed; is ulimit -n high enough? " + e);
    }
  }

  void checkStillOpen() {
    long closed = connections.stream().filter(connection -> !isOpen(connection)).count();
    if (closed > 0) {
      throw new BenchException("The gateway closed " + closed + " idle connections");
    }
  }

  @Override
  public void close() {
    try {
      for (var connection : connections) {
        connection.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The first read consumes what is left of the reply, so only the second can see the end of the
   * stream.
   */
  private boolean isOpen(SocketChannel connection) {
    try {
      return connection.read(ignored.clear()) >= 0 && connection.read(ignored.clear()) == 0;
    } catch (IOException reset) {
      return false;
    }
  }
}

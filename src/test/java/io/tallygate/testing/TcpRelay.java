package io.tallygate.testing;

import static io.tallygate.app.dev.Loopback.HOST;

import io.tallygate.app.dev.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A TCP relay in front of a local server. It stands for the network between a gateway and a store,
 * and a test can break it.
 */
public final class TcpRelay implements AutoCloseable {
  private static final int CONNECT_TIMEOUT_MILLIS = 5000;
  private static final Duration MAX_HOLD = Duration.ofMinutes(10);

  private final int port = Loopback.freePort();
  private final String url;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Gate requests = new Gate();
  private final Gate replies = new Gate();
  private volatile int serverPort;
  private volatile boolean cut;

  private TcpRelay(Server server) throws IOException {
    serverPort = server.port();
    url = server.url().replace(HOST + ":" + serverPort, HOST + ":" + port);
    listener = new ServerSocket(port, 256, Loopback.address(port).getAddress());
  }

  public static TcpRelay to(Server server) {
    try {
      var relay = new TcpRelay(server);
      inBackground(relay::acceptAll);
      return relay;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /** Returns the server's URL with the relay's port. */
  public String url() {
    return url;
  }

  /**
   * Holds back all bytes until {@link #release}. They are delivered then even if their sender has
   * disconnected.
   */
  public void hold() {
    requests.shut();
    replies.shut();
  }

  /** Lets the server act on requests, and delays its replies. */
  public void holdReplies() {
    replies.shut();
  }

  /** Closes every connection and drops what is held. New ones are closed until {@link #release}. */
  public void cut() {
    cut = true;
    sockets.forEach(this::disconnect);
  }

  /** Ends a hold or a cut. */
  public void release() {
    cut = false;
    requests.open();
    replies.open();
  }

  /** Sends new connections to another server, as an address does after a failover. */
  public void redirect(Server server) {
    serverPort = server.port();
  }

  @Override
  public void close() {
    cut();
    closeQuietly(listener);
    requests.open();
    replies.open();
  }

  private void acceptAll() {
    try {
      while (true) {
        var clientSide = listener.accept();
        inBackground(() -> relay(clientSide));
      }
    } catch (IOException closed) {
      closeQuietly(listener);
    }
  }

  private void relay(Socket clientSide) {
    var serverSide = new Socket();
    sockets.addAll(Set.of(clientSide, serverSide));
    if (!cut && connect(serverSide)) {
      var back =
          CompletableFuture.runAsync(
              () -> copy(serverSide, clientSide, replies), TcpRelay::inBackground);
      copy(clientSide, serverSide, requests);
      back.join();
    }
    disconnect(clientSide);
    disconnect(serverSide);
  }

  private boolean connect(Socket serverSide) {
    try {
      serverSide.connect(Loopback.address(serverPort), CONNECT_TIMEOUT_MILLIS);
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  private static void copy(Socket source, Socket sink, Gate gate) {
    var buffer = new byte[65_536];
    try {
      sink.setTcpNoDelay(true);
      for (int size; (size = source.getInputStream().read(buffer)) >= 0 && gate.pass(); ) {
        sink.getOutputStream().write(buffer, 0, size);
      }
      sink.shutdownOutput();
    } catch (IOException | InterruptedException broken) {
      closeQuietly(sink);
    }
  }

  private void disconnect(Socket socket) {
    sockets.remove(socket);
    closeQuietly(socket);
  }

  private static void closeQuietly(AutoCloseable socket) {
    try {
      socket.close();
    } catch (Exception ignored) {
      // A socket that fails to close carries no more traffic either.
    }
  }

  private static void inBackground(Runnable work) {
    var thread = new Thread(work, "relay");
    thread.setDaemon(true);
    thread.start();
  }

  /** Stops one direction of all connections while it is shut. */
  private static final class Gate {
    private volatile CountDownLatch opened = new CountDownLatch(0);

    synchronized void shut() {
      if (opened.getCount() == 0) {
        opened = new CountDownLatch(1);
      }
    }

    void open() {
      opened.countDown();
    }

    boolean pass() throws InterruptedException {
      return opened.await(MAX_HOLD.toSeconds(), TimeUnit.SECONDS);
    }
  }
}

package io.tallygate.platform.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.SocketAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the memory that one connection holds for request lines and headers, and charges it to
 * the {@link HeaderMemoryBudget}. Vert.x reports a request only once its headers are complete, so
 * the bytes are counted in Netty's pipeline.
 *
 * <p>The estimate has three parts:
 *
 * <ul>
 *   <li>TLS bytes that have not been decrypted yet, such as an unfinished handshake;
 *   <li>the most bytes, not counting bodies, that the parser ever needed before it produced a
 *       request. That counts for as long as the connection lives, because Netty's HTTP/1 parser
 *       never shrinks its buffer;
 *   <li>the decoded headers of open HTTP/2 streams.
 * </ul>
 *
 * <p>Confined to the connection's event loop, except for what the budget calls.
 */
final class HeaderMemoryMeter {
  /** Charges are rounded down to this, so an ordinary connection never touches the budget. */
  private static final int STEP_BYTES = 4096;

  /** A parsed header costs several objects, however short it is. */
  private static final int FIELD_OVERHEAD_BYTES = 64;

  private static final int SHORTEST_FIELD_BYTES = 3;

  /** A client that waits for a response does not count as silent for this long. */
  private static final long REPLY_GRACE_NANOS = Duration.ofSeconds(5).toNanos();

  private static final HeaderMemoryBudget BUDGET =
      new HeaderMemoryBudget(Runtime.getRuntime().maxMemory() / 16);

  /** Vert.x has no public way from a request to its channel, but both know their addresses. */
  private static final Map<Addresses, HeaderMemoryMeter> METERS = new ConcurrentHashMap<>();

  private record Addresses(SocketAddress local, SocketAddress remote) {}

  private final Channel channel;
  private final SocketReads socket = new SocketReads();
  private @Nullable Addresses registered;
  private @Nullable Http2Streams streams;
  private long encryptedBytes;
  private int latestReadBytes;
  private long unparsedBytes;
  private long peakUnparsedBytes;
  private long streamBytes;
  private long exemptBytes;
  private long chargedBytes;
  private int bodyBytesInRead;
  private boolean parsedInRead;
  private int unanswered;
  private volatile long silentFromNanos = System.nanoTime();

  private HeaderMemoryMeter(Channel channel) {
    this.channel = channel;
  }

  /** Starts to measure a connection that has just been accepted. */
  static void install(Channel channel) {
    channel.pipeline().addFirst(new HeaderMemoryMeter(channel).socket);
  }

  /**
   * Returns null if the connection has closed, or did not come from a {@link
   * ConnectionLimitingTransport}.
   */
  static @Nullable HeaderMemoryMeter of(HttpConnection connection) {
    return METERS.get(new Addresses(connection.localAddress(), connection.remoteAddress()));
  }

  void requestBegan(HttpServerRequest request) {
    parsedInRead = true;
    unanswered++;
    if (request.version() == HttpVersion.HTTP_2) {
      if (streams == null) {
        streams =
            new Http2Streams(channel.pipeline().get(Http2ConnectionHandler.class).connection());
      }
      streams.add(request);
    }
  }

  /** Bodies have a budget of their own, in {@link BodyReader}. */
  void bodyReceived(int bytes) {
    parsedInRead = true;
    bodyBytesInRead += bytes;
  }

  /** The part of the estimate that lasts as long as this request. */
  long bytesHeldBy(HttpServerRequest request) {
    return streams == null
        ? Math.max(peakUnparsedBytes, request.uri().length())
        : streams.bytesByStream.getOrDefault((int) request.streamId(), 0L);
  }

  /** Leaves bytes out of the charge, or takes them in again if the number is negative. */
  void exempt(long bytes) {
    exemptBytes += bytes;
    charge();
  }

  void requestAnswered() {
    unanswered--;
    noteActivity();
  }

  /** Returns a negative number during the grace period for a response. Safe from any thread. */
  long silenceNanos(long nowNanos) {
    return nowNanos - silentFromNanos;
  }

  /**
   * Skips the closing handshakes of TLS and HTTP/2, which wait for the client. Safe from any
   * thread.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // channelInactive follows in any case.
  void close() {
    ChannelHandlerContext first = channel.pipeline().context(socket);
    if (first != null) {
      first.close();
    }
  }

  private void noteActivity() {
    if (chargedBytes > 0) {
      silentFromNanos = System.nanoTime() + (unanswered > 0 ? REPLY_GRACE_NANOS : 0);
    }
  }

  private void charge() {
    long held = encryptedBytes + peakUnparsedBytes + streamBytes;
    long bytes = Math.max(0, held - exemptBytes) / STEP_BYTES * STEP_BYTES;
    boolean changed = bytes != chargedBytes;
    chargedBytes = bytes;
    noteActivity();
    if (changed && registered != null) {
      BUDGET.charge(this, bytes);
    }
  }

  /** Drops a large read, and closes the connection, if the budget is exhausted. */
  private boolean dropIfOverBudget(ByteBuf read, long wouldHoldBytes) {
    if (wouldHoldBytes < STEP_BYTES || !BUDGET.isExhausted()) {
      return false;
    }
    read.release();
    close();
    return true;
  }

  private static int countLines(ByteBuf read) {
    int lines = 0;
    int end = read.writerIndex();
    for (int from = read.readerIndex(); from < end; lines++) {
      int lineFeed = read.indexOf(from, end, (byte) '\n');
      if (lineFeed < 0) {
        break;
      }
      from = lineFeed + 1;
    }
    return lines;
  }

  private static long estimateBytes(int bytes, int lines) {
    return bytes + (long) FIELD_OVERHEAD_BYTES * Math.min(lines, bytes / SHORTEST_FIELD_BYTES);
  }

  /** Sees the bytes as they leave the socket. */
  private final class SocketReads extends ChannelInboundHandlerAdapter {
    @Override
    public void channelActive(ChannelHandlerContext context) {
      var addresses =
          new Addresses(
              SocketAddress.inetSocketAddress((InetSocketAddress) channel.localAddress()),
              SocketAddress.inetSocketAddress((InetSocketAddress) channel.remoteAddress()));
      METERS.put(addresses, HeaderMemoryMeter.this);
      registered = addresses;
      ChannelHandlerContext tls = context.pipeline().context(SslHandler.class);
      context.pipeline().addAfter((tls == null ? context : tls).name(), null, new DecryptedReads());
      context.fireChannelActive();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      var read = (ByteBuf) message;
      latestReadBytes = read.readableBytes();
      encryptedBytes += latestReadBytes;
      if (!dropIfOverBudget(read, encryptedBytes)) {
        context.fireChannelRead(read);
        charge();
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      if (registered != null) {
        METERS.remove(registered, HeaderMemoryMeter.this);
        registered = null;
      }
      BUDGET.release(HeaderMemoryMeter.this);
      context.fireChannelInactive();
    }
  }

  /**
   * Sees the bytes on their way to the HTTP parser. While the parser has them, it calls {@link
   * #requestBegan} and {@link #bodyReceived}, which tells how many were left unparsed.
   */
  private final class DecryptedReads extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      var read = (ByteBuf) message;
      int bytes = read.readableBytes();
      int lines = countLines(read);
      // Whatever TLS has yet to decrypt came with the latest read. Without TLS, that is nothing.
      encryptedBytes = Math.max(0, Math.min(encryptedBytes - bytes, latestReadBytes));
      if (dropIfOverBudget(read, unparsedBytes + estimateBytes(bytes, lines))) {
        return;
      }
      bodyBytesInRead = 0;
      parsedInRead = false;
      context.fireChannelRead(read);
      unparsedBytes += estimateBytes(Math.max(0, bytes - bodyBytesInRead), lines);
      peakUnparsedBytes = Math.max(peakUnparsedBytes, unparsedBytes);
      if (parsedInRead) {
        unparsedBytes = 0;
      }
    }
  }

  /** A stream keeps its headers until both sides have ended it, which a client can put off. */
  private final class Http2Streams extends Http2ConnectionAdapter {
    private final Http2Connection connection;
    private final Map<Integer, Long> bytesByStream = new HashMap<>();

    Http2Streams(Http2Connection connection) {
      this.connection = connection;
      connection.addListener(this);
    }

    void add(HttpServerRequest request) {
      int id = (int) request.streamId();
      if (connection.stream(id) != null) {
        long bytes = request.uri() == null ? 0 : request.uri().length();
        for (Map.Entry<String, String> field : request.headers()) {
          bytes += field.getKey().length() + field.getValue().length() + FIELD_OVERHEAD_BYTES;
        }
        bytesByStream.put(id, bytes);
        streamBytes += bytes;
      }
    }

    @Override
    public void onStreamClosed(Http2Stream stream) {
      Long bytes = bytesByStream.remove(stream.id());
      if (bytes != null) {
        streamBytes -= bytes;
        charge();
      }
    }
  }
}

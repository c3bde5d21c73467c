package io.tallygate.platform.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sits on one listening socket, and closes the connections that come while it has its most. Each
 * that it lets in gets a {@link HeaderMeter}.
 */
final class ConnectionBound extends ChannelInboundHandlerAdapter {
  private static final Logger log = LoggerFactory.getLogger(ConnectionBound.class);
  private static final Duration WARNING_GAP = Duration.ofMinutes(1);

  private final int most;
  private final AtomicInteger open = new AtomicInteger();
  private long nextWarningNanos = System.nanoTime();

  ConnectionBound(int most) {
    this.most = most;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // addListener returns the future that it is given.
  public void channelRead(ChannelHandlerContext listening, Object accepted) {
    var connection = (Channel) accepted;
    if (open.get() >= most) {
      warn(listening.channel());
      connection.unsafe().closeForcibly();
      return;
    }
    open.incrementAndGet();
    connection.closeFuture().addListener(closed -> open.decrementAndGet());
    HeaderMeter.install(connection);
    listening.fireChannelRead(connection);
  }

  private void warn(Channel listening) {
    if (System.nanoTime() - nextWarningNanos >= 0) {
      nextWarningNanos = System.nanoTime() + WARNING_GAP.toNanos();
      log.warn(
          "Closing new connections to {}: http.maxConnections is {}",
          listening.localAddress(),
          most);
    }
  }
}

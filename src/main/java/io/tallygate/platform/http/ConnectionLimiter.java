package io.tallygate.platform.http;

import com.google.common.util.concurrent.RateLimiter;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sits on one listening socket, and closes new connections while the maximum number is open. Each
 * connection that it accepts gets a {@link HeaderMemoryMeter}.
 */
final class ConnectionLimiter extends ChannelInboundHandlerAdapter {
  private static final Logger log = LoggerFactory.getLogger(ConnectionLimiter.class);

  private final int max;
  private final AtomicInteger open = new AtomicInteger();
  private final RateLimiter oncePerMinute = RateLimiter.create(1.0 / 60);

  ConnectionLimiter(int max) {
    this.max = max;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // addListener returns the future that it is given.
  public void channelRead(ChannelHandlerContext listening, Object accepted) {
    var connection = (Channel) accepted;
    if (open.get() >= max) {
      if (oncePerMinute.tryAcquire()) {
        var address = listening.channel().localAddress();
        log.warn("Closing new connections to {}: http.maxConnections is {}", address, max);
      }
      connection.unsafe().closeForcibly();
      return;
    }
    open.incrementAndGet();
    connection.closeFuture().addListener(closed -> open.decrementAndGet());
    HeaderMemoryMeter.install(connection);
    listening.fireChannelRead(connection);
  }
}

package io.tallygate.platform.http;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.DatagramChannel;
import io.vertx.core.net.TcpConfig;
import io.vertx.core.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * The best transport at hand, with a {@link ConnectionBound} on each listening socket.
 *
 * <p>Vert.x has no such bound, and reports a connection only once it knows its protocol, so one
 * that stays silent can be counted nowhere else.
 */
public final class BoundedTransport implements Transport, io.vertx.core.spi.transport.Transport {
  private final String name;
  private final io.vertx.core.spi.transport.Transport sockets;
  private final int maxConnections;

  public BoundedTransport(int maxConnections) {
    Transport preferred = Transport.nativeTransport();
    Transport best = preferred != null && preferred.available() ? preferred : Transport.NIO;
    this.name = best.name();
    this.sockets = best.implementation();
    this.maxConnections = maxConnections;
  }

  @Override
  public void configure(TcpConfig config, boolean domainSocket, ServerBootstrap server) {
    sockets.configure(config, domainSocket, server);
    server.handler(new ConnectionBound(maxConnections));
  }

  @Override
  public void configure(TcpConfig config, boolean domainSocket, Bootstrap client) {
    sockets.configure(config, domainSocket, client);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean available() {
    return true;
  }

  @Override
  public @Nullable Throwable unavailabilityCause() {
    return null;
  }

  @Override
  public BoundedTransport implementation() {
    return this;
  }

  @Override
  public IoHandlerFactory ioHandlerFactory() {
    return sockets.ioHandlerFactory();
  }

  @Override
  @SuppressWarnings("deprecation") // Vert.x chose the parameter's type.
  public DatagramChannel datagramChannel(io.netty.channel.socket.InternetProtocolFamily family) {
    return sockets.datagramChannel(family);
  }

  @Override
  public ChannelFactory<? extends DatagramChannel> datagramChannelFactory() {
    return sockets.datagramChannelFactory();
  }

  @Override
  public ChannelFactory<? extends Channel> channelFactory(boolean domainSocket) {
    return sockets.channelFactory(domainSocket);
  }

  @Override
  public ChannelFactory<? extends ServerChannel> serverChannelFactory(boolean domainSocket) {
    return sockets.serverChannelFactory(domainSocket);
  }
}

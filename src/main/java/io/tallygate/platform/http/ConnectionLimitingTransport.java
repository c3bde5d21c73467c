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
 * The native transport, or else NIO, with a {@link ConnectionLimiter} on each listening socket.
 *
 * <p>Vert.x cannot limit the number of connections. It reports a connection only once it knows its
 * protocol, so the transport is the only place where a silent one can be counted.
 */
public final class ConnectionLimitingTransport
    implements Transport, io.vertx.core.spi.transport.Transport {
  private final String name;
  private final io.vertx.core.spi.transport.Transport delegate;
  private final int maxConnections;

  public ConnectionLimitingTransport(int maxConnections) {
    Transport preferred = Transport.nativeTransport();
    Transport best = preferred != null && preferred.available() ? preferred : Transport.NIO;
    this.name = best.name();
    this.delegate = best.implementation();
    this.maxConnections = maxConnections;
  }

  @Override
  public void configure(TcpConfig config, boolean domainSocket, ServerBootstrap server) {
    delegate.configure(config, domainSocket, server);
    server.handler(new ConnectionLimiter(maxConnections));
  }

  @Override
  public void configure(TcpConfig config, boolean domainSocket, Bootstrap client) {
    delegate.configure(config, domainSocket, client);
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
  public ConnectionLimitingTransport implementation() {
    return this;
  }

  @Override
  public IoHandlerFactory ioHandlerFactory() {
    return delegate.ioHandlerFactory();
  }

  @Override
  @SuppressWarnings("deprecation") // Vert.x chose the parameter's type.
  public DatagramChannel datagramChannel(io.netty.channel.socket.InternetProtocolFamily family) {
    return delegate.datagramChannel(family);
  }

  @Override
  public ChannelFactory<? extends DatagramChannel> datagramChannelFactory() {
    return delegate.datagramChannelFactory();
  }

  @Override
  public ChannelFactory<? extends Channel> channelFactory(boolean domainSocket) {
    return delegate.channelFactory(domainSocket);
  }

  @Override
  public ChannelFactory<? extends ServerChannel> serverChannelFactory(boolean domainSocket) {
    return delegate.serverChannelFactory(domainSocket);
  }
}

package io.tallygate.platform.redis;

import io.netty.handler.ssl.SslProvider;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.DefaultSslContextFactory;
import io.vertx.core.spi.tls.SslContextFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import org.jspecify.annotations.Nullable;

/**
 * Sends a host name (SNI) on a TLS connection to an IP address. The JDK then accepts a certificate
 * for either the name or the address. The Redis client has no option for this.
 */
final class SniEngineOptions extends JdkSSLEngineOptions {
  private final String name;

  SniEngineOptions(String name) {
    this.name = name;
  }

  @Override
  public SniEngineOptions copy() {
    return this;
  }

  @Override
  public SslContextFactory sslContextFactory() {
    return new DefaultSslContextFactory(SslProvider.JDK, false) {
      @Override
      public SslContextFactory forClient(@Nullable SNIServerName none, String verification) {
        return super.forClient(new SNIHostName(name), verification);
      }
    };
  }
}

package io.tallygate.platform.redis;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.tallygate.config.RedisSettings;
import io.tallygate.config.RedisSettings.Credentials;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.redis.client.ProtocolVersion;
import io.vertx.redis.client.RedisOptions;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;

/**
 * One server, and how to get into it.
 *
 * @param settings gives TLS, and the name that the server's certificate may be for
 */
record RedisEndpoint(
    HostAndPort address, int database, Credentials credentials, RedisSettings settings) {

  static RedisEndpoint ofMaster(HostAndPort address, RedisSettings settings) {
    return new RedisEndpoint(address, settings.database(), settings.credentials(), settings);
  }

  Future<RedisOptions> options(Vertx vertx, Duration connectLimit) {
    return resolve(vertx)
        .map(
            server -> {
              String password = credentials.password().reveal();
              return new RedisOptions()
                  .setConnectionString(
                      (settings.tls() ? "rediss://" : "redis://")
                          + server
                          + (database == 0 ? "" : "/" + database))
                  .setUser(credentials.user().isEmpty() ? null : credentials.user())
                  .setPassword(password.isEmpty() ? null : password)
                  .setNetClientOptions(network(connectLimit))
                  .setPreferredProtocolVersion(ProtocolVersion.RESP2)
                  .setPoolName("tallygate");
            });
  }

  /** The client reads its address as a URI, in which a host's name can have no underscore. */
  private Future<HostAndPort> resolve(Vertx vertx) {
    if (!address.getHost().contains("_")) {
      return succeededFuture(address);
    }
    return vertx
        .executeBlocking(() -> InetAddress.getByName(address.getHost()), false)
        .map(found -> HostAndPort.fromParts(found.getHostAddress(), address.getPort()));
  }

  private NetClientOptions network(Duration connectLimit) {
    var net =
        new NetClientOptions().setTcpNoDelay(true).setTcpKeepAlive(true).setSsl(settings.tls());
    net.setConnectTimeout((int) connectLimit.toMillis()).setHostnameVerificationAlgorithm("HTTPS");
    Path caFile = settings.caFile();
    if (caFile != null) {
      net.setTrustOptions(new PemTrustOptions().addCertPath(caFile.toString()));
    }
    // Clusters and sentinels announce addresses, and their certificates often have only the name.
    if (settings.tls() && InetAddresses.isInetAddress(address.getHost())) {
      settings.hosts().stream()
          .map(HostAndPort::getHost)
          .filter(host -> !InetAddresses.isInetAddress(host) && !host.contains("_"))
          .findFirst()
          .ifPresent(name -> net.setSslEngineOptions(new SniEngineOptions(name)));
    }
    return net;
  }
}

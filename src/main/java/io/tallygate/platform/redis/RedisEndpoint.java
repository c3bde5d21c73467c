package io.tallygate.platform.redis;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Strings;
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
import java.util.ArrayList;
import java.util.List;

/** The address of one server, and how to log in to it. The settings supply the TLS options. */
record RedisEndpoint(
    HostAndPort address, int database, Credentials credentials, RedisSettings settings) {
  static RedisEndpoint ofMaster(HostAndPort address, RedisSettings settings) {
    return new RedisEndpoint(address, settings.database(), settings.credentials(), settings);
  }

  Future<RedisOptions> options(Vertx vertx, Duration connectTimeout) {
    return resolve(vertx).map(server -> options(server, connectTimeout));
  }

  private RedisOptions options(HostAndPort server, Duration connectTimeout) {
    String scheme = settings.tls() ? "rediss://" : "redis://";
    return new RedisOptions()
        .setConnectionString(scheme + server + (database == 0 ? "" : "/" + database))
        .setUser(Strings.emptyToNull(credentials.user()))
        .setPassword(Strings.emptyToNull(credentials.password().reveal()))
        .setNetClientOptions(network(connectTimeout))
        .setPreferredProtocolVersion(ProtocolVersion.RESP2)
        .setPoolName("tallygate");
  }

  /** The commands that log a connection in. Some proxies take a password only without a user. */
  List<List<String>> loginCommands() {
    var commands = new ArrayList<List<String>>();
    String password = credentials.password().reveal();
    if (!password.isEmpty()) {
      String user = credentials.user();
      commands.add(user.isEmpty() ? List.of("AUTH", password) : List.of("AUTH", user, password));
    }
    if (database != 0) {
      commands.add(List.of("SELECT", Integer.toString(database)));
    }
    return commands;
  }

  /** The client parses the address as a URI, which allows no underscore in a host name. */
  Future<HostAndPort> resolve(Vertx vertx) {
    if (!address.getHost().contains("_")) {
      return succeededFuture(address);
    }
    return vertx
        .executeBlocking(() -> InetAddress.getByName(address.getHost()), false)
        .map(found -> HostAndPort.fromParts(found.getHostAddress(), address.getPort()));
  }

  NetClientOptions network(Duration connectTimeout) {
    var net =
        new NetClientOptions().setTcpNoDelay(true).setTcpKeepAlive(true).setSsl(settings.tls());
    net.setConnectTimeout((int) connectTimeout.toMillis());
    net.setHostnameVerificationAlgorithm("HTTPS");
    Path caFile = settings.caFile();
    if (caFile != null) {
      net.setTrustOptions(new PemTrustOptions().addCertPath(caFile.toString()));
    }
    // Clusters and sentinels announce IP addresses, but certificates often hold only the name.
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

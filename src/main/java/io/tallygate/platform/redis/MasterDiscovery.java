package io.tallygate.platform.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.net.HostAndPort;
import io.tallygate.config.RedisSettings;
import io.tallygate.config.RedisSettings.Credentials;
import io.tallygate.config.RedisSettings.Mode;
import io.tallygate.platform.UnavailableException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a sentinel or a cluster node who the masters are. Two servers may disagree for a while, so
 * it keeps asking the same one until that fails or {@link #switchServer} is called.
 *
 * <p>Confined to one context.
 */
final class MasterDiscovery {
  private static final Logger log = LoggerFactory.getLogger(MasterDiscovery.class);

  private final Vertx vertx;
  private final Supplier<RedisSettings> settings;

  /** The sentinels or cluster nodes that can be asked. The first is the one in use. */
  private final Deque<HostAndPort> servers = new ArrayDeque<>();

  private List<HostAndPort> seeds = List.of();
  private boolean foundCluster;
  private @Nullable PipelinedConnection connection;
  private boolean anonymous;

  /** The master of a range of slots. */
  record Range(int first, int last, HostAndPort master) {
    static List<Range> everything(HostAndPort master) {
      return List.of(new Range(0, Integer.MAX_VALUE, master));
    }
  }

  MasterDiscovery(Vertx vertx, Supplier<RedisSettings> settings) {
    this.vertx = vertx;
    this.settings = settings;
  }

  /** Switches to cluster mode if a plain URL has named a cluster node. Returns whether it did. */
  boolean assumeCluster() {
    if (mode() != Mode.SINGLE) {
      return false;
    }
    log.info(
        "Redis is a cluster. With redis-cluster:// in its URL, a new deployment uses all its nodes");
    foundCluster = true;
    return true;
  }

  private Mode mode() {
    return foundCluster ? Mode.CLUSTER : settings.get().mode();
  }

  /** Asks each server in turn, until one answers. */
  Future<List<Range>> masters() {
    followSettings();
    Future<List<Range>> found = ask();
    for (int others = servers.size() - 1; others > 0; others--) {
      found = found.recover(failure -> ask());
    }
    return found;
  }

  /** The hosts change if the file that holds the URL is edited. */
  private void followSettings() {
    List<HostAndPort> hosts = settings.get().hosts();
    if (!hosts.equals(seeds)) {
      seeds = hosts;
      servers.clear();
      servers.addAll(hosts);
      disconnect();
    }
  }

  void switchServer() {
    servers.addLast(servers.removeFirst());
    anonymous = false;
    disconnect();
  }

  private Future<List<Range>> ask() {
    Future<List<Range>> answer =
        switch (mode()) {
          case SINGLE -> succeededFuture(Range.everything(servers.getFirst()));
          case SENTINEL -> askSentinel().recover(this::askWithoutCredentials);
          case CLUSTER ->
              connection().send(Request.cmd(Command.CLUSTER, "SLOTS")).map(this::ranges);
        };
    return answer.onFailure(failure -> switchServer());
  }

  private Future<List<Range>> askSentinel() {
    String name = settings.get().masterName();
    return connection()
        .send(Request.cmd(Command.SENTINEL, "GET-MASTER-ADDR-BY-NAME", name))
        .compose(
            master ->
                master == null
                    ? failedFuture(new UnavailableException("the sentinel knows no master " + name))
                    : succeededFuture(Range.everything(address(master))));
  }

  /** Sentinels get the master's credentials by default, but many have no password. */
  private Future<List<Range>> askWithoutCredentials(Throwable failure) {
    if (anonymous
        || settings.get().sentinelCredentials() != null
        || !PipelinedConnection.isError(failure, "WRONGPASS")) {
      return failedFuture(failure);
    }
    anonymous = true;
    disconnect();
    return askSentinel();
  }

  /** Also adds the masters to the servers, so the cluster is found after its seeds are gone. */
  private List<Range> ranges(Response slots) {
    List<Range> ranges =
        slots.stream()
            .map(r -> new Range(r.get(0).toInteger(), r.get(1).toInteger(), address(r.get(2))))
            .toList();
    if (ranges.isEmpty()) {
      throw new UnavailableException(servers.getFirst() + " knows of no slots");
    }
    var wanted = new LinkedHashSet<>(List.of(servers.getFirst()));
    wanted.addAll(seeds);
    ranges.forEach(range -> wanted.add(range.master()));
    servers.retainAll(wanted);
    wanted.removeAll(servers);
    servers.addAll(wanted);
    return ranges;
  }

  /** An empty host stands for the server that was asked. */
  private HostAndPort address(Response node) {
    String host = node.get(0) == null ? "" : node.get(0).toString();
    return HostAndPort.fromParts(
        host.isEmpty() ? servers.getFirst().getHost() : host, node.get(1).toInteger());
  }

  private PipelinedConnection connection() {
    if (connection == null) {
      connection =
          new PipelinedConnection(vertx, () -> endpoint(servers.getFirst()), () -> 0, List.of());
    }
    return connection;
  }

  private RedisEndpoint endpoint(HostAndPort server) {
    RedisSettings current = settings.get();
    Credentials credentials =
        Objects.requireNonNullElse(current.sentinelCredentials(), current.credentials());
    return new RedisEndpoint(server, 0, anonymous ? Credentials.NONE : credentials, current);
  }

  private void disconnect() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }
}

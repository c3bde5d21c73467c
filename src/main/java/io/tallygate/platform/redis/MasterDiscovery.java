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
 * Asks the sentinels, or the cluster, who the masters are. It keeps to one informant until that one
 * fails or is doubted, because two may disagree for a while.
 *
 * <p>Confined to one context.
 */
final class MasterDiscovery {
  private static final Logger log = LoggerFactory.getLogger(MasterDiscovery.class);

  private final Vertx vertx;
  private final Supplier<RedisSettings> settings;
  private final Deque<HostAndPort> informants = new ArrayDeque<>();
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

  /** For a plain URL that turns out to name a cluster's node. Returns whether that is news. */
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

  /** Tries each informant once, if need be. */
  Future<List<Range>> masters() {
    followSettings();
    Future<List<Range>> found = ask();
    for (int others = informants.size() - 1; others > 0; others--) {
      found = found.recover(failure -> ask());
    }
    return found;
  }

  /** The hosts change when the URL's file does. */
  private void followSettings() {
    List<HostAndPort> hosts = settings.get().hosts();
    if (!hosts.equals(seeds)) {
      seeds = hosts;
      informants.clear();
      informants.addAll(hosts);
      closeLink();
    }
  }

  /** Turns to the next informant. */
  void switchServer() {
    informants.addLast(informants.removeFirst());
    anonymous = false;
    closeLink();
  }

  private Future<List<Range>> ask() {
    Future<List<Range>> answer =
        switch (mode()) {
          case SINGLE -> succeededFuture(Range.everything(informants.getFirst()));
          case SENTINEL -> askSentinel().recover(this::askWithoutCredentials);
          case CLUSTER -> link().send(Request.cmd(Command.CLUSTER, "SLOTS")).map(this::ranges);
        };
    return answer.onFailure(failure -> switchServer());
  }

  private Future<List<Range>> askSentinel() {
    String name = settings.get().masterName();
    return link()
        .send(Request.cmd(Command.SENTINEL, "GET-MASTER-ADDR-BY-NAME", name))
        .map(
            master -> {
              if (master == null) {
                throw new UnavailableException("the sentinel knows no master " + name);
              }
              return Range.everything(address(master));
            });
  }

  /** Unless they have their own, sentinels get the master's credentials, and often want none. */
  private Future<List<Range>> askWithoutCredentials(Throwable failure) {
    if (anonymous
        || settings.get().sentinelCredentials() != null
        || !PipelinedConnection.isError(failure, "WRONGPASS")) {
      return failedFuture(failure);
    }
    anonymous = true;
    closeLink();
    return askSentinel();
  }

  /** The masters become informants too, so that the cluster is found when its seeds are gone. */
  private List<Range> ranges(Response slots) {
    List<Range> ranges =
        slots.stream()
            .map(r -> new Range(r.get(0).toInteger(), r.get(1).toInteger(), address(r.get(2))))
            .toList();
    if (ranges.isEmpty()) {
      throw new UnavailableException(informants.getFirst() + " knows of no slots");
    }
    var wanted = new LinkedHashSet<>(List.of(informants.getFirst()));
    wanted.addAll(seeds);
    ranges.forEach(range -> wanted.add(range.master()));
    informants.retainAll(wanted);
    wanted.removeAll(informants);
    informants.addAll(wanted);
    return ranges;
  }

  /** An empty host means the informant's own. */
  private HostAndPort address(Response node) {
    String host = node.get(0) == null ? "" : node.get(0).toString();
    return HostAndPort.fromParts(
        host.isEmpty() ? informants.getFirst().getHost() : host, node.get(1).toInteger());
  }

  private PipelinedConnection link() {
    if (connection == null) {
      connection =
          new PipelinedConnection(vertx, () -> endpoint(informants.getFirst()), 0, List.of());
    }
    return connection;
  }

  private RedisEndpoint endpoint(HostAndPort informant) {
    RedisSettings current = settings.get();
    Credentials credentials =
        Objects.requireNonNullElse(current.sentinelCredentials(), current.credentials());
    return new RedisEndpoint(informant, 0, anonymous ? Credentials.NONE : credentials, current);
  }

  private void closeLink() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }
}

package io.tallygate.platform.redis;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.net.HostAndPort;
import io.tallygate.config.RedisSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.redis.MasterDiscovery.Range;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which node serves each partition, and whether it can. Shared by all threads, and kept current by
 * a watch in the background.
 *
 * <p>Vert.x's own Cluster and Sentinel clients are not used: there one dead node stalls the others,
 * and a redirected script can be retried for many seconds.
 */
public final class RedisTopology {
  private static final LuaScript PROBE = LuaScript.load("platform/redis/probe");
  private static final Duration PROBE_INTERVAL = Duration.ofMillis(250);
  private static final Duration DISCOVERY_INTERVAL = Duration.ofSeconds(1);

  private final Vertx vertx;
  private final Supplier<RedisSettings> settings;
  private final List<Partition> partitions;
  private final MasterDiscovery discovery;
  private final OutageLog discoveryOutage = new OutageLog("Redis discovery");
  private final BackgroundLoop discovering;
  private final BackgroundLoop probing;
  private final RedisClient prober;
  private final Set<RedisNode> beingProbed = new HashSet<>();
  private final AtomicBoolean doubted = new AtomicBoolean();
  private final Map<Partition, String> foreign = new ConcurrentHashMap<>();
  private final OutageLog foreignOutage = new OutageLog("Redis");
  private volatile Map<Partition, RedisNode> masters = Map.of();
  private volatile boolean redirected;
  private volatile String owner = "";

  public RedisTopology(Vertx vertx, Supplier<RedisSettings> settings, int partitionCount) {
    Context context = vertx.getOrCreateContext();
    this.vertx = vertx;
    this.settings = new ReloadingRedisSettings(settings);
    this.partitions = Partition.all(partitionCount);
    this.discovery = new MasterDiscovery(vertx, this.settings);
    this.discovering = new BackgroundLoop(context, () -> discover().map(DISCOVERY_INTERVAL));
    this.probing = new BackgroundLoop(context, this::startProbes);
    this.prober = newClient(List.of(PROBE));
  }

  /**
   * Stands in where no Redis is configured. It has no partitions, so code that visits each does
   * nothing.
   */
  public static RedisTopology none(Vertx vertx) {
    return new RedisTopology(
        vertx,
        () -> {
          throw new IllegalStateException("no Redis is configured");
        },
        0);
  }

  public boolean isConfigured() {
    return !partitions.isEmpty();
  }

  /** Looks once, whatever comes of it, and keeps watching. */
  public Future<?> start() {
    return discover()
        .compose(found -> probe())
        .andThen(
            probed -> {
              discovering.wake();
              probing.wake();
            });
  }

  /** A client for the caller's context, whose connections load these scripts as they open. */
  public RedisClient newClient(List<LuaScript> scripts) {
    return new RedisClient(
        this,
        address ->
            new PipelinedConnection(
                vertx,
                () -> RedisEndpoint.ofMaster(address, settings.get()),
                partitions.size(),
                scripts));
  }

  public List<Partition> partitions() {
    return partitions;
  }

  /** The indexes of each master's partitions. Those that have none make one more group. */
  public List<List<Integer>> partitionsByNode() {
    var groups = new LinkedHashMap<@Nullable RedisNode, List<Integer>>();
    partitions.forEach(
        partition ->
            groups
                .computeIfAbsent(masterOf(partition), node -> new ArrayList<>())
                .add(partition.index()));
    return List.copyOf(groups.values());
  }

  /** Names the database that this gateway stores into. Scripts touch only its partitions. */
  public void setOwner(String database) {
    owner = database;
  }

  String owner() {
    return owner;
  }

  /** Keeps callers away from a partition that belongs to another database. */
  public void setForeign(Partition partition, String why) {
    foreign.put(partition, why);
    foreignOutage.began(new UnavailableException(why));
  }

  public void setOwned(Partition partition) {
    if (foreign.remove(partition) != null && foreign.isEmpty()) {
      foreignOutage.ended();
    }
  }

  public boolean isForeign(Partition partition) {
    return foreign.containsKey(partition);
  }

  /** Why some partition cannot be used, if one cannot. */
  public Optional<String> downCause() {
    return partitions.stream()
        .filter(partition -> !isUp(partition))
        .findFirst()
        .map(this::downCause);
  }

  private String downCause(Partition partition) {
    RedisNode master = masterOf(partition);
    return master == null
        ? discoveryOutage.cause().orElse("no node serves slot " + partition.slot())
        : master
            .downCause()
            .orElseGet(() -> foreign.getOrDefault(partition, "a call to it failed"));
  }

  /** Rises whenever the partition's master refuses a call for lack of memory. */
  public long outOfMemoryErrors(Partition partition) {
    RedisNode master = masterOf(partition);
    return master == null ? 0 : master.outOfMemoryErrors();
  }

  /** Whether every partition is this database's, and has a master whose breaker is closed. */
  public boolean isUp() {
    return partitions.stream().allMatch(this::isUp);
  }

  public boolean isUp(Partition partition) {
    return hasWorkingMaster(partition) && !isForeign(partition);
  }

  private boolean hasWorkingMaster(Partition partition) {
    RedisNode master = masterOf(partition);
    return master != null && master.isUp();
  }

  /** Each master, and whether its breaker is closed. */
  public Map<HostAndPort, Boolean> nodesUp() {
    var up = new HashMap<HostAndPort, Boolean>();
    masters.values().forEach(node -> up.put(node.address(), node.isUp()));
    return up;
  }

  @Nullable RedisNode masterOf(Partition partition) {
    return masters.get(partition);
  }

  boolean isMaster(RedisNode node) {
    return masters.containsValue(node);
  }

  /** Asks another informant, because a master may have been replaced. Safe from any thread. */
  public void rediscoverMasters() {
    doubted.set(true);
    discovering.wake();
  }

  /** A node has said that another one serves a slot. Safe from any thread. */
  void noteRedirect() {
    redirected = true;
    discovering.wake();
  }

  private Future<?> discover() {
    if (redirected && discovery.assumeCluster()) {
      masters = Map.of();
    }
    boolean allWork = partitions.stream().allMatch(this::hasWorkingMaster);
    if (doubted.getAndSet(false) || (!allWork && !masters.isEmpty())) {
      discovery.switchServer();
    }
    return discovery
        .masters()
        .onSuccess(this::assign)
        .onFailure(discoveryOutage::began)
        .otherwiseEmpty();
  }

  private void assign(List<Range> ranges) {
    var nodes = new HashMap<HostAndPort, RedisNode>();
    masters.values().forEach(node -> nodes.put(node.address(), node));
    var assigned = new HashMap<Partition, RedisNode>();
    for (Range range : ranges) {
      for (Partition partition : partitions) {
        if (range.first() <= partition.slot() && partition.slot() <= range.last()) {
          assigned.put(
              partition, nodes.computeIfAbsent(range.master(), at -> new RedisNode(vertx, at)));
        }
      }
    }
    masters = assigned;
    discoveryOutage.ended();
  }

  /**
   * Does not wait for the answers, so that a frozen node does not delay the probes of the others.
   */
  private Future<Duration> startProbes() {
    probe();
    return succeededFuture(PROBE_INTERVAL);
  }

  private Future<?> probe() {
    var probes = new ArrayList<Future<?>>();
    masters.forEach(
        (partition, node) -> {
          if (beingProbed.add(node)) {
            probes.add(
                prober
                    .runBypassingBreaker(partition, PROBE.with(List.of(partition.key("probe"))))
                    .compose(usable -> prober.info(partition))
                    .onComplete(node::probed)
                    .andThen(ended -> beingProbed.remove(node)));
          }
        });
    return Future.join(probes).otherwiseEmpty();
  }
}

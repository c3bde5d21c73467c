package io.tallygate.platform.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.net.HostAndPort;
import io.tallygate.config.RedisSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.redis.MasterDiscovery.Range;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Knows which node serves each partition, and whether it is up. Shared by all threads, and kept
 * current by two background loops: discovery and the health probe.
 *
 * <p>Vert.x's own Cluster and Sentinel clients are not used, because in them one dead node stalls
 * the others, and a redirected script can be retried for many seconds.
 */
public final class RedisTopology {
  private static final LuaScript PROBE = LuaScript.load("platform/redis/probe");
  private static final Duration PROBE_INTERVAL = Duration.ofMillis(250);
  private static final Duration DISCOVERY_INTERVAL = Duration.ofSeconds(1);

  private final Vertx vertx;
  private final Supplier<RedisSettings> settings;

  private final MasterDiscovery discovery;
  private final OutageLog discoveryOutage = new OutageLog("Redis discovery");
  private final BackgroundLoop discoveryLoop;
  private final BackgroundLoop probeLoop;
  private final RedisClient prober;
  private final Set<RedisNode> beingProbed = new HashSet<>();
  private final AtomicBoolean switchRequested = new AtomicBoolean();
  private final Map<Partition, String> foreign = new ConcurrentHashMap<>();
  private final OutageLog foreignOutage = new OutageLog("Redis");
  private volatile Routing routing;
  private volatile boolean redirected;
  private volatile String owner = "";

  /** Without Redis, pass 0 partitions and do not start it. The settings are then never read. */
  public RedisTopology(Vertx vertx, Supplier<RedisSettings> settings, int partitionCount) {
    Context context = vertx.getOrCreateContext();
    this.vertx = vertx;
    this.settings = new ReloadingRedisSettings(settings);
    this.routing = Routing.of(Partition.all(partitionCount), Map.of());
    this.discovery = new MasterDiscovery(vertx, this.settings);
    this.discoveryLoop = new BackgroundLoop(context, () -> discover().map(DISCOVERY_INTERVAL));
    this.probeLoop = new BackgroundLoop(context, this::startProbes);
    this.prober = newClient(List.of(PROBE));
  }

  public boolean isConfigured() {
    return !partitions().isEmpty();
  }

  /** Discovers and probes the masters once, and then starts the loops. It never fails. */
  public Future<?> start() {
    return discover()
        .compose(found -> probe())
        .andThen(probed -> discoveryLoop.wake())
        .andThen(probed -> probeLoop.wake());
  }

  /** Creates a client for the caller's context. Each new connection preloads these scripts. */
  public RedisClient newClient(List<LuaScript> scripts) {
    return new RedisClient(this, address -> connect(address, scripts));
  }

  private PipelinedConnection connect(HostAndPort master, List<LuaScript> scripts) {
    return new PipelinedConnection(vertx, endpointOf(master), () -> partitions().size(), scripts);
  }

  public TrackingClient newTrackingClient(KeyListener listener) {
    return new TrackingClient(
        this, master -> new TrackingConnection(vertx, endpointOf(master), listener));
  }

  private Supplier<RedisEndpoint> endpointOf(HostAndPort master) {
    return () -> RedisEndpoint.ofMaster(master, settings.get());
  }

  /** Runs the work on the partition's master. It fails at once unless the partition is up. */
  <T> Future<T> withBreaker(Partition partition, Function<RedisNode, Future<T>> work) {
    RedisNode master = routing.masters().get(partition);
    if (master == null || !master.isUp() || isForeign(partition)) {
      return failedFuture(new UnavailableException("Redis is down"));
    }
    return master.withBreaker(() -> work.apply(master));
  }

  /** The number can change at any time, so work that needs one list must ask only once. */
  public List<Partition> partitions() {
    return routing.partitions();
  }

  /** Adopts the number that PostgreSQL records. The partitions from before are never up again. */
  public synchronized void setPartitionCount(int count) {
    if (count != partitions().size()) {
      routing = Routing.of(Partition.all(count), routing.slots());
      foreign.clear();
      foreignOutage.ended();
    }
  }

  /** Groups the partitions' indexes by master. */
  public List<List<Integer>> partitionsByNode() {
    return byNode(partitions()).stream()
        .map(own -> own.stream().map(Partition::index).toList())
        .toList();
  }

  /** Groups any partitions by master. Those without a master form one more group. */
  public List<List<Partition>> byNode(List<Partition> some) {
    return new Groups<>(some, partition -> Optional.ofNullable(masterOf(partition)))
        .map((master, own) -> own);
  }

  /** Names the database that this gateway stores into. Scripts refuse the partitions of others. */
  public void setOwner(String database) {
    owner = database;
  }

  String owner() {
    return owner;
  }

  /** Stops callers from using a partition that belongs to another database. */
  public synchronized void setForeign(Partition partition, String why) {
    if (partition.count() == partitions().size()) {
      foreign.put(partition, why);
      foreignOutage.began(new UnavailableException(why));
    }
  }

  public void setOwned(Partition partition) {
    if (foreign.remove(partition) != null && foreign.isEmpty()) {
      foreignOutage.ended();
    }
  }

  public boolean isForeign(Partition partition) {
    return foreign.containsKey(partition);
  }

  /** Why the first unusable partition is down, if there is one. */
  public Optional<String> downCause() {
    return partitions().stream().filter(each -> !isUp(each)).findFirst().map(this::downCause);
  }

  private String downCause(Partition partition) {
    RedisNode master = masterOf(partition);
    return master == null
        ? discoveryOutage.cause().orElse("no node serves slot " + partition.slot())
        : master.downCause().orElse(foreign.getOrDefault(partition, "a call to it failed"));
  }

  /** How many calls the partition's master has refused for lack of memory. */
  public long outOfMemoryErrors(Partition partition) {
    RedisNode master = masterOf(partition);
    return master == null ? 0 : master.outOfMemoryErrors();
  }

  /** Whether every partition belongs to this database, and has a master whose breaker is closed. */
  public boolean isUp() {
    return partitions().stream().allMatch(this::isUp);
  }

  public boolean isUp(Partition partition) {
    return hasWorkingMaster(partition) && !isForeign(partition);
  }

  private boolean hasWorkingMaster(Partition partition) {
    RedisNode master = routing.masters().get(partition);
    return master != null && master.isUp();
  }

  /** Each master, and whether its breaker is closed. */
  public Map<HostAndPort, Boolean> nodesUp() {
    var up = new HashMap<HostAndPort, Boolean>();
    routing.masters().values().forEach(node -> up.put(node.address(), node.isUp()));
    return up;
  }

  @Nullable RedisNode masterOf(Partition partition) {
    return routing.masterOf(partition);
  }

  boolean isMaster(RedisNode node) {
    return routing.slots().containsValue(node);
  }

  /** Asks another seed or sentinel, as a master may have been replaced. Safe from any thread. */
  public void rediscoverMasters() {
    switchRequested.set(true);
    discoveryLoop.wake();
  }

  /** A MOVED error means that our map of the slots is out of date. Safe from any thread. */
  void reportIfRedirect(Throwable failure) {
    if (PipelinedConnection.isError(failure, "MOVED")) {
      redirected = true;
      discoveryLoop.wake();
    }
  }

  private Future<?> discover() {
    if (redirected && discovery.assumeCluster()) {
      setSlots(Map.of());
    }
    boolean allWork = partitions().stream().allMatch(this::hasWorkingMaster);
    if (switchRequested.getAndSet(false) || (!allWork && !routing.masters().isEmpty())) {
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
    routing.slots().values().forEach(node -> nodes.put(node.address(), node));
    var slots = new HashMap<Range, RedisNode>();
    for (Range range : ranges) {
      slots.put(range, nodes.computeIfAbsent(range.master(), at -> new RedisNode(vertx, at)));
    }
    setSlots(slots);
    discoveryOutage.ended();
  }

  private synchronized void setSlots(Map<Range, RedisNode> slots) {
    routing = Routing.of(partitions(), slots);
  }

  /** Does not wait for the replies, so that a frozen node does not delay the other probes. */
  private Future<Duration> startProbes() {
    probe();
    return succeededFuture(PROBE_INTERVAL);
  }

  /** Probes each master through one of its partitions, unless its last probe is still running. */
  private Future<?> probe() {
    var probes = new ArrayList<Future<?>>();
    for (var entry : routing.masters().entrySet()) {
      if (beingProbed.add(entry.getValue())) {
        probes.add(probe(entry.getKey(), entry.getValue()));
      }
    }
    return Future.join(probes).otherwiseEmpty();
  }

  private Future<?> probe(Partition partition, RedisNode node) {
    return prober
        .runBypassingBreaker(partition, PROBE.with(List.of(partition.key("probe"))))
        .compose(usable -> prober.info(partition))
        .onComplete(node::onProbe)
        .andThen(ended -> beingProbed.remove(node));
  }
}

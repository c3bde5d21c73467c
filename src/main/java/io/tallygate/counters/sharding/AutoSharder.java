package io.tallygate.counters.sharding;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.ShardingSettings;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.sharding.Resharder.StoredLayout;
import io.tallygate.counters.sharding.ShardingPolicy.Load;
import io.tallygate.model.Target;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Splits and merges targets by their write rates on all gateways, to which it adds this gateway's.
 * It also finishes any change of shards that a dead gateway has left. Every gateway runs one.
 *
 * <p>Confined to one context.
 */
public final class AutoSharder {
  /** Deletes the shares of closed shards, and the write rates of gateways that are gone. */
  public static final SqlStatement PURGE = SqlStatement.load("counters/sharding/purge");

  private static final Logger log = LoggerFactory.getLogger(AutoSharder.class);
  private static final SqlStatement REPORT =
      SqlStatement.load("counters/sharding/report_write_rates");
  private static final SqlStatement HOTTEST = SqlStatement.load("counters/sharding/read_hottest");
  private static final SqlStatement LAYOUTS = SqlStatement.load("counters/sharding/read_layouts");
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
  private static final int MAX_HOT_TARGETS = 100;

  private final UUID gateway = UUID.randomUUID();
  private final Database database;
  private final HotKeyTracker hotKeys;
  private final ShardPlacement placement;
  private final Resharder resharder;
  private final ShardingPolicy policy;
  private boolean hasReportedRates;
  private final Set<Target> beingChanged = new HashSet<>();

  /** A target with its writes a second on all gateways. */
  public record HotTarget(Target target, String type, long rate, int shards) {}

  public AutoSharder(
      Vertx vertx,
      ShardingSettings settings,
      Database database,
      RedisTopology topology,
      HotKeyTracker hotKeys,
      Consumer<Partition> wakeDrain) {
    this.database = database;
    this.hotKeys = hotKeys;
    this.placement = new ShardPlacement(topology);
    this.resharder =
        new Resharder(vertx, database, placement, new CacheInspector(topology), wakeDrain);
    this.policy = new ShardingPolicy(settings);
  }

  public Resharder resharder() {
    return resharder;
  }

  public Future<List<HotTarget>> hottest(int limit) {
    return database.list(HOTTEST, AutoSharder::hot, limit);
  }

  /** Polls once, and returns a delay. It does not wait for the changes that it starts. */
  public Future<Duration> step() {
    return report(hotKeys.takeRates(MAX_HOT_TARGETS))
        .compose(reported -> hottest(MAX_HOT_TARGETS))
        .compose(hot -> database.list(LAYOUTS, StoredLayout::of).onSuccess(all -> act(hot, all)))
        .otherwiseEmpty()
        .map(POLL_INTERVAL);
  }

  /**
   * An idle gateway reports once more, because its last report may name an erased user's target.
   */
  private Future<?> report(Map<Target, Long> rates) {
    if (rates.isEmpty() && !hasReportedRates) {
      return succeededFuture();
    }
    hasReportedRates = !rates.isEmpty();
    var targets = new ArrayColumns<>(rates.keySet());

    Long[] values = rates.values().toArray(Long[]::new);
    return database.run(
        REPORT, gateway, targets.ints(Target::type), targets.text(Target::id), values);
  }

  private void act(List<HotTarget> hottest, List<StoredLayout> layouts) {
    var loads = new HashMap<Target, Load>();
    for (StoredLayout layout : layouts) {
      if (layout.isChanging()) {
        change(layout.target(), () -> resharder.finish(layout));
      } else {
        loads.put(layout.target(), new Load(0, layout.shards().size()));
      }
    }
    hottest.forEach(hot -> loads.put(hot.target(), new Load(hot.rate(), hot.shards())));
    policy
        .due(loads, placement.nodes(), Instant.now())
        .forEach((target, shards) -> change(target, () -> resharder.suggest(target, shards)));
  }

  private void change(Target target, Supplier<Future<?>> work) {
    if (beingChanged.add(target)) {
      work.get()
          .onFailure(
              cause -> log.debug("Resharding will be retried: {}", OutageLog.describe(cause)))
          .onComplete(ended -> beingChanged.remove(target));
    }
  }

  private static HotTarget hot(Row row) {
    var target = new Target(row.getInteger(0), row.getString(2));
    return new HotTarget(target, row.getString(1), row.getLong(3), row.getInteger(4));
  }
}

package io.tallygate.shards;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Survey;
import io.tallygate.counting.Heat;
import io.tallygate.model.Target;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.redis.Partition;
import io.tallygate.redis.Topology;
import io.tallygate.settings.Sharding;
import io.tallygate.support.Outage;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the other gateways what is hot here, splits and merges targets by their rates on all of
 * them, and finishes the changes that a dead gateway has left. Every gateway runs one.
 *
 * <p>Confined to one context.
 */
public final class Balancer {
  /** Deletes what is left of earlier shards. */
  public static final Statement PURGE = Statement.load("shards/purge");

  private static final Logger log = LoggerFactory.getLogger(Balancer.class);
  private static final Statement REPORT = Statement.load("shards/report_heat");
  private static final Statement HOTTEST = Statement.load("shards/read_hottest");
  private static final Statement LAYOUTS = Statement.load("shards/read_layouts");
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final int WATCHED = 100;

  private final UUID gateway = UUID.randomUUID();
  private final Database database;
  private final Heat heat;
  private final Placer placer;
  private final Resharder resharder;
  private final Policy policy;
  private final Set<Target> beingChanged = new HashSet<>();

  /** A target with its writes a second on all gateways. */
  public record Hot(Target target, String type, long rate, int shards) {}

  public Balancer(
      Vertx vertx,
      Sharding settings,
      Database database,
      @Nullable Topology topology,
      Heat heat,
      Consumer<Partition> wakeDrain) {
    this.database = database;
    this.heat = heat;
    this.placer = new Placer(topology);
    this.resharder = new Resharder(vertx, database, placer, new Survey(topology), wakeDrain);
    this.policy = new Policy(settings);
  }

  public Resharder resharder() {
    return resharder;
  }

  public Future<List<Hot>> hottest(int limit) {
    return database.run(client -> HOTTEST.list(client, Balancer::hot, limit));
  }

  /** Looks once, and says how long to rest. It does not wait for the changes that it starts. */
  public Future<Duration> step() {
    return report(heat.takeRates(WATCHED))
        .compose(reported -> hottest(WATCHED))
        .compose(
            hottest ->
                database
                    .run(client -> LAYOUTS.list(client, Resharder.Recorded::of))
                    .onSuccess(layouts -> act(hottest, layouts)))
        .otherwiseEmpty()
        .map(INTERVAL);
  }

  private Future<?> report(Map<Target, Long> rates) {
    if (rates.isEmpty()) {
      return succeededFuture();
    }
    var targets = new Columns<>(rates.keySet());
    Long[] values = rates.values().toArray(Long[]::new);
    return database.run(
        client ->
            REPORT.run(
                client, gateway, targets.ints(Target::type), targets.text(Target::id), values));
  }

  private void act(List<Hot> hottest, List<Resharder.Recorded> layouts) {
    var loads = new HashMap<Target, Policy.Load>();
    for (Resharder.Recorded layout : layouts) {
      if (layout.isChanging()) {
        change(layout.target(), () -> resharder.finish(layout));
      } else {
        loads.put(layout.target(), new Policy.Load(0, layout.shards().size()));
      }
    }
    hottest.forEach(hot -> loads.put(hot.target(), new Policy.Load(hot.rate(), hot.shards())));
    policy
        .due(loads, placer.nodes(), Instant.now())
        .forEach((target, shards) -> change(target, () -> resharder.suggest(target, shards)));
  }

  private void change(Target target, Supplier<Future<?>> work) {
    if (beingChanged.add(target)) {
      work.get()
          .onFailure(
              cause ->
                  log.debug("A change of shards must be tried again: {}", Outage.describe(cause)))
          .onComplete(ended -> beingChanged.remove(target));
    }
  }

  private static Hot hot(Row row) {
    return new Hot(
        new Target(row.getInteger(0), row.getString(2)),
        row.getString(1),
        row.getLong(3),
        row.getInteger(4));
  }
}

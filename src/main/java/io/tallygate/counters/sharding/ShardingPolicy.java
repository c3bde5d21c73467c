package io.tallygate.counters.sharding;

import io.tallygate.config.ShardingSettings;
import io.tallygate.model.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Decides how many shards each target should have, from its write rate over time.
 *
 * <p>A target is split when its shards are over the configured rate, into enough that a third of
 * their capacity is spare. It is merged only if that third would still be spare, so it does not
 * flap.
 */
final class ShardingPolicy {
  private static final double HEADROOM = 1.5;

  private final ShardingSettings settings;
  private Map<Target, Trend> trends = Map.of();

  /** A target's writes a second, and the shards that it has. */
  record Load(long rate, int shards) {}

  /** Since when a target has needed more shards, or fewer. */
  private record Trend(boolean upward, Instant since) {}

  ShardingPolicy(ShardingSettings settings) {
    this.settings = settings;
  }

  /** Returns the targets that have needed another number for long enough, with that number. */
  Map<Target, Integer> due(Map<Target, Load> loads, int nodes, Instant now) {
    var due = new HashMap<Target, Integer>();
    var lasting = new HashMap<Target, Trend>();
    loads.forEach(
        (target, load) -> {
          int wanted = wanted(load, nodes);
          if (wanted != load.shards()) {
            Trend trend = trendOf(target, wanted > load.shards(), now);
            Duration wait = trend.upward() ? settings.splitAfter() : settings.mergeAfter();
            if (now.isBefore(trend.since().plus(wait))) {
              lasting.put(target, trend);
            } else {
              due.put(target, wanted);
            }
          }
        });
    trends = lasting;
    return due;
  }

  private Trend trendOf(Target target, boolean upward, Instant now) {
    Trend earlier = trends.get(target);
    return earlier != null && earlier.upward() == upward ? earlier : new Trend(upward, now);
  }

  private int wanted(Load load, int nodes) {
    long limit = settings.writesPerShard();
    if (limit == 0) {
      return 1;
    }
    double withHeadroom = Math.max(1, Math.ceil(HEADROOM * load.rate() / limit));
    return load.rate() > limit * load.shards()
        ? (int)
            Math.max(load.shards(), Math.min(withHeadroom, Math.min(nodes, Resharder.MAX_SHARDS)))
        : (int) Math.min(load.shards(), withHeadroom);
  }
}

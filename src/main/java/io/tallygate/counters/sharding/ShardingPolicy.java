package io.tallygate.counters.sharding;

import io.tallygate.config.Sharding;
import io.tallygate.model.Target;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Decides how many shards targets should have, from their rates over time.
 *
 * <p>A target is split when its shards are over the rate, to a number that leaves a third of it
 * spare. It loses shards only when fewer would leave that third too, so the two never chase each
 * other.
 */
final class ShardingPolicy {
  private static final double HEADROOM = 1.5;

  private final Sharding settings;
  private Map<Target, Urge> urges = Map.of();

  /** A target's writes a second, and the shards that it has. */
  record Load(long rate, int shards) {}

  private record Urge(boolean upward, Instant since) {}

  ShardingPolicy(Sharding settings) {
    this.settings = settings;
  }

  /** Returns the targets that have wanted another number for long enough, with that number. */
  Map<Target, Integer> due(Map<Target, Load> loads, int nodes, Instant now) {
    var due = new HashMap<Target, Integer>();
    var lasting = new HashMap<Target, Urge>();
    loads.forEach(
        (target, load) -> {
          int wanted = wanted(load, nodes);
          if (wanted != load.shards()) {
            boolean upward = wanted > load.shards();
            Urge earlier = urges.get(target);
            Urge urge =
                earlier != null && earlier.upward() == upward ? earlier : new Urge(upward, now);
            if (now.isBefore(
                urge.since().plus(upward ? settings.splitAfter() : settings.mergeAfter()))) {
              lasting.put(target, urge);
            } else {
              due.put(target, wanted);
            }
          }
        });
    urges = lasting;
    return due;
  }

  private int wanted(Load load, int nodes) {
    long limit = settings.writesPerShard();
    if (limit == 0) {
      return 1;
    }
    double ample = Math.max(1, Math.ceil(HEADROOM * load.rate() / limit));
    return load.rate() > limit * load.shards()
        ? (int) Math.max(load.shards(), Math.min(ample, Math.min(nodes, Resharder.MAX_SHARDS)))
        : (int) Math.min(load.shards(), ample);
  }
}

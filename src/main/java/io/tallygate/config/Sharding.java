package io.tallygate.config;

import java.time.Duration;

/**
 * When gateways split and merge targets by themselves.
 *
 * @param writesPerShard the writes a second above which a shard is too hot; 0 for never
 */
public record Sharding(int writesPerShard, Duration splitAfter, Duration mergeAfter) {
  static Sharding from(Section sharding) {
    sharding.allowOnly("writesPerShard", "splitAfter", "mergeAfter");
    return new Sharding(
        sharding.value("writesPerShard").orElse("30000").number(0, Integer.MAX_VALUE),
        sharding.value("splitAfter").orElse("10s").duration("1s", "1d"),
        sharding.value("mergeAfter").orElse("10m").duration("1s", "30d"));
  }
}

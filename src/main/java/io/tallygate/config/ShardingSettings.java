package io.tallygate.config;

import java.time.Duration;

/**
 * When gateways split and merge targets automatically.
 *
 * @param writesPerShard a shard with more writes a second than this is too hot; 0 means never
 */
public record ShardingSettings(
    @Setting(byDefault = "30000") int writesPerShard,
    @Setting(byDefault = "10s", min = "1s", max = "1d") Duration splitAfter,
    @Setting(byDefault = "10m", min = "1s", max = "30d") Duration mergeAfter) {}

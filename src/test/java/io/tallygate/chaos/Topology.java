package io.tallygate.chaos;

/** The ways to set up Redis. */
enum Topology {
  SINGLE,
  SENTINEL,
  CLUSTER;

  RedisSetup start(RedisAccess access) {
    return switch (this) {
      case SINGLE -> new SingleRedis(access);
      case SENTINEL -> new SentinelRedis(access);
      case CLUSTER -> new ClusterRedis(access);
    };
  }
}

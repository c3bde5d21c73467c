package io.tallygate.app;

import io.tallygate.app.CounterBackend.Counters;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.CacheLoader;
import io.tallygate.counters.CachedReader;
import io.tallygate.counters.CachedWriter;
import io.tallygate.counters.ChangeFactory;
import io.tallygate.counters.DatabaseReader;
import io.tallygate.counters.DatabaseWriter;
import io.tallygate.counters.NearCacheReader;
import io.tallygate.counters.RedisPartitionReader;
import io.tallygate.counters.RedisPartitionWriter;
import io.tallygate.counters.WriteSequencer;
import io.tallygate.counters.bloom.BloomFilterBuilder;
import io.tallygate.counters.cache.BloomFilterCache;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.HashReadClient;
import io.tallygate.counters.cache.NearCache;
import io.tallygate.counters.drain.DrainVerticle;
import io.tallygate.counters.replay.ReplayBuffer;
import io.tallygate.counters.replay.ReplayBufferBudget;
import io.tallygate.counters.replay.Replayer;
import io.tallygate.counters.sharding.HotKeyTracker;
import io.tallygate.counters.sharding.ShardRouter;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.PerPartition;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Wires the counters of a gateway that has a Redis, and runs the workers that they need. */
final class RedisBackend implements CounterBackend {
  private static final long NEAR_CACHE_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private final Vertx vertx;
  private final Stores stores;
  private final RedisSettings settings;
  private final int eventLoops;
  private final HotKeyTracker hotKeys;
  private final ReplayBufferBudget budget;
  private final DrainVerticle drain;
  private final BloomFilterBuilder filterBuilder;
  private final BloomFilterCache filters = new BloomFilterCache();
  private final Map<Context, PerPartition<RedisPartitionWriter>> writersByLoop =
      new ConcurrentHashMap<>();

  RedisBackend(
      Vertx vertx,
      Stores stores,
      RedisSettings settings,
      int eventLoops,
      HotKeyTracker hotKeys,
      ReplayBufferBudget budget) {
    this.vertx = vertx;
    this.stores = stores;
    this.settings = settings;
    this.eventLoops = eventLoops;
    this.hotKeys = hotKeys;
    this.budget = budget;
    this.drain =
        new DrainVerticle(stores.topology(), settings, stores.database(), stores.changes());
    this.filterBuilder = new BloomFilterBuilder(stores.topology(), settings, stores.database());
  }

  @Override
  public Counters countersOn(Context loop) {
    var changes = new ChangeFactory();
    var cache = new CacheClient(stores.topology(), settings);
    var near = new NearCache(NEAR_CACHE_BYTES / eventLoops);
    var hashClient = new HashReadClient(stores.topology(), near);
    var replayer = new Replayer(stores.database(), stores.deadLetters());
    var readers =
        new PerPartition<>(
            stores.topology()::partitions,
            partition -> {
              var hashes =
                  new NearCacheReader(
                      loop, partition, hashClient, near, filters, drain.freshness());
              return new RedisPartitionReader(loop, partition, hashes, cache, filters, drain);
            });
    var writers =
        new PerPartition<>(
            stores.topology()::partitions,
            partition -> {
              var buffer = new ReplayBuffer(loop, partition, cache, drain, replayer, budget);
              return new RedisPartitionWriter(loop, partition, cache, drain, buffer, changes);
            },
            RedisPartitionWriter::close);
    writersByLoop.put(loop, writers);
    var snapshots = new SnapshotReader(stores.database());
    var loader = new CacheLoader(loop, snapshots, filterBuilder);
    var databaseReader = new DatabaseReader(loop, snapshots, /* isFallback= */ true);
    var databaseWriter =
        new DatabaseWriter(
            loop,
            stores.changes(),
            stores.deadLetters(),
            snapshots,
            changes,
            /* isFallback= */ true);
    var reader = new CachedReader(readers, loader, databaseReader);
    var writer = new CachedWriter(vertx, writers, loader, databaseWriter, stores.database());
    var router = new ShardRouter(vertx, reader, writer, databaseReader, databaseWriter, hotKeys);
    return new Counters(router, new WriteSequencer(changes, router::write));
  }

  @Override
  public Future<?> start() {
    var worker = new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER);
    return Future.all(
        vertx.deployVerticle(drain, worker), vertx.deployVerticle(filterBuilder, worker));
  }

  @Override
  public void wakeDrain(Partition partition) {
    drain.wake(partition);
  }

  @Override
  public void replayAll() {
    writersByLoop.forEach(
        (loop, writers) ->
            loop.runOnContext(ignored -> writers.get().forEach(RedisPartitionWriter::replayAll)));
  }

  @Override
  public Future<?> stop() {
    return vertx.undeploy(drain.deploymentID());
  }
}

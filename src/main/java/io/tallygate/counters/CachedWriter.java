package io.tallygate.counters;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.CacheWriteOutcome.Applied;
import io.tallygate.counters.CacheWriteOutcome.LostRace;
import io.tallygate.counters.CacheWriteOutcome.Miss;
import io.tallygate.counters.CacheWriteOutcome.Moved;
import io.tallygate.counters.CacheWriteOutcome.RedisFault;
import io.tallygate.counters.cache.CacheFill;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.PerPartition;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;

/** Writes to Redis first, and falls back to PostgreSQL. This is the path of a like. */
public final class CachedWriter implements SingleShardWriter {
  private static final Duration BACKLOG_RETRY_DELAY = Duration.ofMillis(50);
  private static final Problem BACKLOG_FULL =
      Problem.unavailable("Too many changes are waiting for PostgreSQL.");

  private final Vertx vertx;
  private final PerPartition<RedisPartitionWriter> partitions;
  private final CacheLoader loader;
  private final DatabaseWriter fallback;
  private final Database database;

  public CachedWriter(
      Vertx vertx,
      PerPartition<RedisPartitionWriter> partitions,
      CacheLoader loader,
      DatabaseWriter fallback,
      Database database) {
    this.vertx = vertx;
    this.partitions = partitions;
    this.loader = loader;
    this.fallback = fallback;
    this.database = database;
  }

  @Override
  public Future<List<ShardResult>> write(ShardWrites writes) {
    return attempt(writes, CacheFill.NONE)
        .otherwise(failure -> writes.sameResultForEach(ShardResult.ofProblem(failure)));
  }

  /**
   * The retries have a bound: a partition refuses writes that are older than {@link
   * Batcher#MAX_WAIT}.
   */
  private Future<List<ShardResult>> attempt(ShardWrites writes, CacheFill fill) {
    return writes
        .target()
        .partitionAmong(partitions.get())
        .apply(writes, fill)
        .compose(outcome -> follow(writes, outcome));
  }

  private Future<List<ShardResult>> follow(ShardWrites writes, CacheWriteOutcome outcome) {
    return switch (outcome.kind()) {
      case APPLIED -> Futures.allOf(((Applied) outcome).results());
      case MISS ->
          loader.load(writes, ((Miss) outcome).miss()).compose(fill -> attempt(writes, fill));
      case LOST_RACE -> ((LostRace) outcome).retryWith(this);
      case BACKLOG_FULL -> waitForDrain(writes).compose(waited -> attempt(writes, CacheFill.NONE));
      // The sharding layer, above this one, sends the writes to the new shards.
      case MOVED ->
          succeededFuture(
              writes.sameResultForEach(new ShardResult.Moved(((Moved) outcome).layout())));
      // Redis may have applied them too. That is harmless, because storing a change is idempotent.
      case REDIS_FAULT ->
          ((RedisFault) outcome).mayBeApplied()
              ? fallback.writeAfterLostReply(writes)
              : fallback.write(writes);
    };
  }

  /** If the drain is merely slower than the callers, they are slowed down before any is refused. */
  private Future<Void> waitForDrain(ShardWrites writes) {
    return database.isUp() && writes.age().compareTo(Batcher.MAX_WAIT) <= 0
        ? Timeouts.after(vertx, BACKLOG_RETRY_DELAY)
        : failedFuture(new ProblemException(BACKLOG_FULL));
  }
}

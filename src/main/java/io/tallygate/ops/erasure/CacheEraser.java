package io.tallygate.ops.erasure;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Splitter;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.model.Target;
import io.tallygate.ops.backlog.DrainBarrier;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.util.List;

/** Removes a user from Redis. Confined to one context. */
final class CacheEraser {
  private final Database database;
  private final DrainBarrier barrier;
  private final CacheInspector inspector;
  private final RedisClient redis;

  CacheEraser(Database database, DrainBarrier barrier, RedisTopology topology) {
    this.database = database;
    this.barrier = barrier;
    this.inspector = new CacheInspector(topology);
    this.redis = topology.newClient(List.of());
  }

  /**
   * Invalidates the next page of cached targets that name the user. A position is "PARTITION" or
   * "PARTITION/CURSOR". The page counts the partitions that were skipped as unreachable.
   */
  Future<Page> search(String user, String position) {
    List<String> words = Splitter.on('/').splitToList(position);
    int index = Integer.parseInt(words.get(0));
    List<Partition> partitions = inspector.partitions();
    if (index >= partitions.size()) {
      return RateLimiter.deleteBucketOf(redis, user).map(Page.of(0, true));
    }

    Partition partition = partitions.get(index);
    String cursor = words.size() > 1 ? words.get(1) : CacheInspector.START_CURSOR;
    return inspector
        .findUser(partition, cursor, user)
        .compose(
            found -> invalidate(found.targets()).map(pageAfter(index, found.cursor())),
            failure -> retryOrSkip(partition, position));
  }

  private static Page pageAfter(int index, String cursor) {
    boolean finished = cursor.equals(CacheInspector.START_CURSOR);
    return new Page(0, finished ? Integer.toString(index + 1) : index + "/" + cursor);
  }

  private Future<Page> retryOrSkip(Partition partition, String position) {
    var skip = new Page(1, Integer.toString(partition.index() + 1));
    return barrier
        .reachable()
        .map(those -> those.contains(partition) ? new Page(0, position) : skip);
  }

  private Future<?> invalidate(List<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture()
        : database.transaction(sql -> InvalidationOutbox.add(sql, targets));
  }
}

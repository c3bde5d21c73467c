package io.tallygate.app;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.RedisSettings;
import io.tallygate.counters.store.CounterCatalog;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.vertx.core.Future;
import io.vertx.sqlclient.Pool;

/**
 * Chooses the number of partitions. The number that PostgreSQL records overrides the default, so
 * that gateways agree. It cannot override an explicit setting, or a number that is already in use.
 */
final class PartitionCountResolver {
  private static final int CLUSTER_DEFAULT = 16;

  private int count;
  private boolean frozen;

  PartitionCountResolver(RedisSettings settings) {
    int defaultCount = settings.mode() == RedisSettings.Mode.CLUSTER ? CLUSTER_DEFAULT : 1;
    this.count = settings.partitions().orElse(defaultCount);
    this.frozen = settings.partitions().isPresent();
  }

  Future<Void> agree(Pool pool) {
    return CounterCatalog.partitions(pool, count).compose(this::adopt);
  }

  private Future<Void> adopt(int recorded) {
    if (frozen && recorded != count) {
      return failedFuture(
          new MisconfiguredException(
              "redis.partitions is %d, but PostgreSQL records %d; to change it, stop all gateways and run migrate --repartition"
                  .formatted(count, recorded)));
    }
    count = recorded;
    return succeededFuture();
  }

  /** Returns the number, which cannot change after this call. */
  int freeze() {
    frozen = true;
    return count;
  }
}

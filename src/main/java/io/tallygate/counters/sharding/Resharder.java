package io.tallygate.counters.sharding;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.model.ShardLayout;
import io.tallygate.model.Target;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Changes the number of a target's shards, under traffic.
 *
 * <ol>
 *   <li>PostgreSQL records the next shards, and from then on loads none of the present ones.
 *   <li>Invalidations make the drains drop those from Redis. Requests then miss, and wait.
 *   <li>The drains store what the streams hold at that point.
 *   <li>PostgreSQL opens the next shards.
 * </ol>
 *
 * <p>Any gateway can take the last three steps, even while another does. A node that does not
 * answer is not waited for: what still reaches an old shard is stored, and invalidates the new
 * ones.
 *
 * <p>Confined to one context.
 */
public final class Resharder {
  public static final int MAX_SHARDS = 64;

  private static final SqlStatement READ = SqlStatement.load("counters/sharding/read_layout");
  private static final SqlStatement BEGIN = SqlStatement.load("counters/sharding/begin_change");
  private static final SqlStatement LAST_INVALIDATION =
      SqlStatement.load("counters/sharding/last_invalidation");
  private static final SqlStatement FINISH = SqlStatement.load("counters/sharding/finish_change");

  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_ATTEMPTS = 10;

  /** Writes wait until the backlog is stored, so a change begins only behind a short one. */
  private static final int SHORT_BACKLOG = 20_000;

  private static final Duration BACKLOG_TIMEOUT = Duration.ofSeconds(8);

  private final Vertx vertx;
  private final Database database;
  private final ShardPlacement placement;
  private final CacheInspector inspector;
  private final Consumer<Partition> wakeDrain;

  /** A target's row in PostgreSQL. {@code next} is empty unless a change is under way. */
  record StoredLayout(Target target, List<Long> shards, List<Long> next) {
    static StoredLayout of(Row row) {
      Long[] next = row.getArrayOfLongs(3);
      return new StoredLayout(
          TargetColumns.read(row),
          List.of(row.getArrayOfLongs(2)),
          next == null ? List.of() : List.of(next));
    }

    boolean isChanging() {
      return !next.isEmpty();
    }
  }

  Resharder(
      Vertx vertx,
      Database database,
      ShardPlacement placement,
      CacheInspector inspector,
      Consumer<Partition> wakeDrain) {
    this.vertx = vertx;
    this.database = database;
    this.placement = placement;
    this.inspector = inspector;
    this.wakeDrain = wakeDrain;
  }

  public Future<Integer> shardsOf(Target target) {
    return database.run(client -> read(client, target)).map(layout -> layout.shards().size());
  }

  /** Completes once the target has that many shards. A number above 1 stays until it is reset. */
  public Future<Void> setShards(Target target, int shards) {
    return setShards(target, shards, MAX_ATTEMPTS);
  }

  private Future<Void> setShards(Target target, int shards, int attempts) {
    if (attempts == 0) {
      return failedFuture(
          new UnavailableException("other changes of this target keep coming first"));
    }
    return begin(target, shards, false)
        .compose(
            layout ->
                !layout.isChanging() && layout.shards().size() == shards
                    ? succeededFuture()
                    : finish(layout).compose(done -> setShards(target, shards, attempts - 1)));
  }

  /** Changes the number of shards automatically, unless the target was split by hand. */
  Future<?> suggest(Target target, int shards) {
    return begin(target, shards, true).compose(this::finish);
  }

  private Future<StoredLayout> begin(Target target, int shards, boolean automatic) {
    return database
        .run(client -> read(client, target))
        .compose(present -> awaitShortBacklog(present, shards))
        .compose(ready -> database.transaction(tx -> close(tx, target, shards, automatic)));
  }

  private Future<?> awaitShortBacklog(StoredLayout present, int shards) {
    if (present.isChanging() || present.shards().size() == shards) {
      return succeededFuture();
    }
    List<Partition> partitions = partitionsOf(present);
    return Polling.until(vertx, BACKLOG_TIMEOUT, () -> hasShortBacklog(partitions))
        .compose(
            isShort ->
                isShort
                    ? succeededFuture()
                    : failedFuture(
                        new UnavailableException("the backlog is too long to change shards now")));
  }

  private Future<Boolean> hasShortBacklog(List<Partition> partitions) {
    return inspector
        .watermarks(partitions)
        .map(all -> all.stream().mapToLong(Watermarks::backlog).sum() <= SHORT_BACKLOG);
  }

  /** Locks the epochs before the row, as {@link #open} does, so the two cannot deadlock. */
  private Future<StoredLayout> close(
      SqlClient transaction, Target target, int shards, boolean automatic) {
    Integer[] partitions = placement.partitionsFor(target, shards).toArray(Integer[]::new);
    return EpochStore.lockShared(transaction)
        .compose(held -> BEGIN.run(transaction, target.type(), target.id(), partitions, automatic))
        .compose(begun -> read(transaction, target))
        .compose(
            layout ->
                layout.isChanging()
                    ? InvalidationOutbox.add(transaction, List.of(target)).map(layout)
                    : succeededFuture(layout));
  }

  Future<?> finish(StoredLayout change) {
    if (!change.isChanging()) {
      return succeededFuture();
    }
    var spent = Stopwatch.createStarted();
    return Future.all(partitionsOf(change).stream().map(each -> flush(each, spent)).toList())
        .compose(done -> open(change, MAX_ATTEMPTS));
  }

  private List<Partition> partitionsOf(StoredLayout layout) {
    List<Partition> all = inspector.partitions();
    return all.isEmpty()
        ? List.of()
        : layout.shards().stream()
            .map(shard -> layout.target().withShard(shard).partitionAmong(all))
            .distinct()
            .toList();
  }

  /** Waits until the closed shards have left the cache, and then until their changes are stored. */
  private Future<?> flush(Partition partition, Stopwatch spent) {
    return lastInvalidation(partition, Long.MAX_VALUE)
        .compose(last -> drainUntil(partition, spent, now -> areApplied(partition, last)))
        .compose(dropped -> inspector.watermarks(partition))
        .compose(closed -> drainUntil(partition, spent, now -> isStored(closed, now)));
  }

  private Future<Boolean> areApplied(Partition partition, long upTo) {
    return lastInvalidation(partition, upTo).map(waiting -> waiting == 0);
  }

  private static Future<Boolean> isStored(Watermarks closed, Watermarks now) {
    return succeededFuture(closed.backlog() == 0 || now.hasStoredAllOf(closed));
  }

  private Future<?> drainUntil(
      Partition partition, Stopwatch spent, Function<Watermarks, Future<Boolean>> done) {
    return Polling.until(
        vertx,
        DRAIN_TIMEOUT.minus(spent.elapsed()),
        () -> {
          wakeDrain.accept(partition);
          return inspector
              .watermarks(partition)
              .compose(now -> now.isValid() ? done.apply(now) : succeededFuture(true));
        });
  }

  private Future<Long> lastInvalidation(Partition partition, long upTo) {
    return database.one(LAST_INVALIDATION, partition.index(), upTo).map(row -> row.getLong(0));
  }

  /** The lock times out quickly because writes queue behind it, so this tries several times. */
  private Future<Void> open(StoredLayout change, int attempts) {
    Target target = change.target();
    Long[] next = change.next().toArray(Long[]::new);
    Object[] parameters = {target.type(), target.id(), next, change.shards().toArray(Long[]::new)};
    return database
        .transaction(tx -> EpochStore.lockExclusive(tx).compose(held -> FINISH.run(tx, parameters)))
        .<Void>mapEmpty()
        .recover(failure -> attempts > 1 ? open(change, attempts - 1) : failedFuture(failure));
  }

  private static Future<StoredLayout> read(SqlClient client, Target target) {
    var unsplit = new StoredLayout(target, ShardLayout.UNSPLIT.shards(), List.of());
    return READ.list(client, StoredLayout::of, target.type(), target.id())
        .map(found -> found.isEmpty() ? unsplit : found.get(0));
  }
}

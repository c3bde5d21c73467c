package io.tallygate.counters.sharding;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.InvalidationOutbox;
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
 *   <li>Repair markers make the drains drop those from Redis. Requests now miss, and wait.
 *   <li>What the streams hold at that point is stored.
 *   <li>PostgreSQL opens the next shards.
 * </ol>
 *
 * <p>Any gateway can take the last three steps, also beside another. A node that does not answer is
 * not waited for: whatever still reaches an old shard is stored, and marks the new ones for repair.
 *
 * <p>Confined to one context.
 */
public final class Resharder {
  public static final int MAX_SHARDS = 64;

  private static final SqlStatement READ = SqlStatement.load("counters/sharding/read_layout");
  private static final SqlStatement BEGIN = SqlStatement.load("counters/sharding/begin_change");
  private static final SqlStatement LAST_MARKER =
      SqlStatement.load("counters/sharding/last_invalidation");
  private static final SqlStatement FINISH = SqlStatement.load("counters/sharding/finish_change");

  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(30);
  private static final int MAX_ATTEMPTS = 10;

  /** Writes wait until the backlog is stored, so a change begins only behind a short one. */
  private static final int SHORT_BACKLOG = 20_000;

  private static final Duration WAIT_FOR_SHORT_BACKLOG = Duration.ofSeconds(8);

  private final Vertx vertx;
  private final Database database;
  private final ShardPlacement placement;
  private final CacheScanner scanner;
  private final Consumer<Partition> wakeDrain;

  /** A target's row in PostgreSQL. {@code next} is empty unless a change is under way. */
  record Recorded(Target target, List<Long> shards, List<Long> next) {
    static Recorded of(Row row) {
      Long[] next = row.getArrayOfLongs(3);
      return new Recorded(
          new Target(row.getInteger(0), row.getString(1)),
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
      CacheScanner scanner,
      Consumer<Partition> wakeDrain) {
    this.vertx = vertx;
    this.database = database;
    this.placement = placement;
    this.scanner = scanner;
    this.wakeDrain = wakeDrain;
  }

  public Future<Integer> shardsOf(Target target) {
    return database.run(client -> read(client, target)).map(layout -> layout.shards().size());
  }

  /** Completes once the target has that many shards. Above 1, it stays so until it is set again. */
  public Future<Void> set(Target target, int shards) {
    return set(target, shards, MAX_ATTEMPTS);
  }

  private Future<Void> set(Target target, int shards, int attempts) {
    if (attempts == 0) {
      return failedFuture(
          new UnavailableException("other changes of this target keep coming first"));
    }
    return begin(target, shards, false)
        .compose(
            layout -> {
              if (!layout.isChanging() && layout.shards().size() == shards) {
                return succeededFuture();
              }
              return finish(layout).compose(done -> set(target, shards, attempts - 1));
            });
  }

  /** Does nothing to a target that was split by hand. */
  Future<?> suggest(Target target, int shards) {
    return begin(target, shards, true).compose(this::finish);
  }

  private Future<Recorded> begin(Target target, int shards, boolean automatic) {
    return database
        .run(client -> read(client, target))
        .compose(
            present ->
                awaitShortBacklog(
                    present.isChanging() || present.shards().size() == shards
                        ? List.of()
                        : partitionsOf(present)))
        .compose(ready -> close(target, shards, automatic));
  }

  private Future<?> awaitShortBacklog(List<Partition> partitions) {
    return Polling.until(
            vertx,
            WAIT_FOR_SHORT_BACKLOG,
            () ->
                scanner
                    .watermarks(partitions)
                    .map(
                        watermarks ->
                            watermarks.stream().mapToLong(Watermarks::backlog).sum()
                                <= SHORT_BACKLOG))
        .compose(
            isShort ->
                isShort
                    ? succeededFuture()
                    : failedFuture(
                        new UnavailableException("the backlog is too long to change shards now")));
  }

  /** Holds the epochs before it locks the row, in the order in which {@link #open} takes them. */
  private Future<Recorded> close(Target target, int shards, boolean automatic) {
    Integer[] partitions = placement.partitionsFor(target, shards).toArray(Integer[]::new);
    return database.transaction(
        transaction ->
            EpochStore.lockShared(transaction)
                .compose(
                    held ->
                        BEGIN.run(transaction, target.type(), target.id(), partitions, automatic))
                .compose(begun -> read(transaction, target))
                .compose(
                    layout ->
                        layout.isChanging()
                            ? InvalidationOutbox.add(
                                    transaction, List.of(target), ChangeSource.DIRECT.epoch())
                                .map(layout)
                            : succeededFuture(layout)));
  }

  Future<?> finish(Recorded change) {
    if (!change.isChanging()) {
      return succeededFuture();
    }
    var spent = Stopwatch.createStarted();
    return Future.all(partitionsOf(change).stream().map(each -> empty(each, spent)).toList())
        .compose(done -> open(change, MAX_ATTEMPTS));
  }

  private List<Partition> partitionsOf(Recorded layout) {
    List<Partition> all = scanner.partitions();
    return all.isEmpty()
        ? List.of()
        : layout.shards().stream()
            .map(shard -> layout.target().withShard(shard).partitionAmong(all))
            .distinct()
            .toList();
  }

  private Future<?> empty(Partition partition, Stopwatch spent) {
    return lastMarker(partition, Long.MAX_VALUE)
        .compose(
            last ->
                drainUntil(
                    partition,
                    spent,
                    watermarks -> lastMarker(partition, last).map(left -> left == 0)))
        .compose(dropped -> scanner.watermarks(partition))
        .compose(
            closed ->
                drainUntil(
                    partition,
                    spent,
                    watermarks ->
                        succeededFuture(
                            closed.backlog() == 0 || watermarks.hasStoredAllOf(closed))));
  }

  private Future<?> drainUntil(
      Partition partition, Stopwatch spent, Function<Watermarks, Future<Boolean>> done) {
    return Polling.until(
        vertx,
        DRAIN_LIMIT.minus(spent.elapsed()),
        () -> {
          wakeDrain.accept(partition);
          return scanner
              .watermarks(partition)
              .compose(
                  watermarks ->
                      watermarks.isValid() ? done.apply(watermarks) : succeededFuture(true));
        });
  }

  private Future<Long> lastMarker(Partition partition, long upTo) {
    return database
        .run(client -> LAST_MARKER.one(client, partition.index(), upTo))
        .map(row -> row.getLong(0));
  }

  /** The lock gives up soon, because writes queue behind it. */
  private Future<Void> open(Recorded change, int attempts) {
    Target target = change.target();
    return database
        .transaction(
            transaction ->
                EpochStore.lockExclusive(transaction)
                    .compose(
                        locked ->
                            FINISH.run(
                                transaction,
                                target.type(),
                                target.id(),
                                change.next().toArray(Long[]::new),
                                change.shards().toArray(Long[]::new))))
        .<Void>mapEmpty()
        .recover(failure -> attempts > 1 ? open(change, attempts - 1) : failedFuture(failure));
  }

  private static Future<Recorded> read(SqlClient client, Target target) {
    return READ.list(client, Recorded::of, target.type(), target.id())
        .map(
            found ->
                found.isEmpty()
                    ? new Recorded(target, ShardLayout.UNSPLIT.shards(), List.of())
                    : found.get(0));
  }
}

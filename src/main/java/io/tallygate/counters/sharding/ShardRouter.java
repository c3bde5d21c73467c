package io.tallygate.counters.sharding;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.CounterReader;
import io.tallygate.counters.DatabaseReader;
import io.tallygate.counters.DatabaseWriter;
import io.tallygate.counters.PendingWrite;
import io.tallygate.counters.ShardRead;
import io.tallygate.counters.ShardResult;
import io.tallygate.counters.ShardResult.Answered;
import io.tallygate.counters.ShardResult.Moved;
import io.tallygate.counters.ShardWrites;
import io.tallygate.counters.SingleShardReader;
import io.tallygate.counters.SingleShardWriter;
import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.tallygate.model.ShardLayout;
import io.tallygate.model.Target;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * The sharding layer of one event loop. It sends requests for a split target to its shards, and
 * passes all others straight through.
 *
 * <p>It learns layouts only from redirects. A closed shard is never cached, so a request for one
 * misses, and the load from PostgreSQL comes back with the target's current layout.
 */
public final class ShardRouter implements CounterReader {
  private static final int MAX_SPLIT_TARGETS = 10_000;
  private static final Duration RESHARD_RETRY_DELAY = Duration.ofMillis(10);

  private final Vertx vertx;
  private final SingleShardReader reader;
  private final SingleShardWriter writer;
  private final DatabaseReader databaseReader;
  private final DatabaseWriter databaseWriter;
  private final HotKeyTracker.Summary hotKeys;
  private final Map<Target, SplitTargetHandler> splitTargets = new HashMap<>();

  /** The database's reader and writer see a whole target, and so serve when its shards cannot. */
  public ShardRouter(
      Vertx vertx,
      SingleShardReader reader,
      SingleShardWriter writer,
      DatabaseReader databaseReader,
      DatabaseWriter databaseWriter,
      HotKeyTracker hotKeys) {
    this.vertx = vertx;
    this.reader = reader;
    this.writer = writer;
    this.databaseReader = databaseReader;
    this.databaseWriter = databaseWriter;
    this.hotKeys = hotKeys.newSummary();
  }

  @Override
  public Future<List<Answer>> readAll(List<Request.Read> requests) {
    long receivedNanos = System.nanoTime();
    var reads = new ArrayList<ShardRead>(requests.size());
    for (Request.Read request : requests) {
      reads.add(
          new ShardRead(
              request.type().target(request.id()), request.type(), request.user(), receivedNanos));
    }
    return route(reads);
  }

  public Future<List<Answer>> write(ShardWrites writes) {
    writes.writes().forEach(write -> hotKeys.add(writes.target()));
    return route(writes);
  }

  private Future<List<Answer>> route(List<ShardRead> reads) {
    return Futures.forEachGroup(reads, read -> splitOf(read.target()), this::route);
  }

  private Future<List<Answer>> route(Optional<SplitTargetHandler> split, List<ShardRead> reads) {
    return split.isEmpty()
        ? reader.read(reads).compose(all -> Futures.forEachPair(reads, all, this::follow))
        : Futures.forEach(reads, read -> split.get().read(read).compose(one -> follow(read, one)));
  }

  private Future<List<Answer>> route(ShardWrites writes) {
    Optional<SplitTargetHandler> split = splitOf(writes.target());
    BiFunction<PendingWrite, ShardResult, Future<Answer>> follow =
        (write, result) -> follow(writes, write, result);
    return split.isEmpty()
        ? writer.write(writes).compose(all -> Futures.forEachPair(writes.writes(), all, follow))
        : Futures.forEach(
            writes.writes(),
            write ->
                split.get().write(writes.withOnly(write)).compose(one -> follow.apply(write, one)));
  }

  private Future<Answer> follow(ShardRead read, ShardResult result) {
    return result instanceof Moved moved
        ? redirect(
            read.target(),
            moved.layout(),
            () -> route(List.of(read)),
            () -> databaseReader.read(List.of(read)))
        : succeededFuture(((Answered) result).answer());
  }

  private Future<Answer> follow(ShardWrites writes, PendingWrite write, ShardResult result) {
    return result instanceof Moved moved
        ? redirect(
            writes.target(),
            moved.layout(),
            () -> route(writes.withOnly(write)),
            () -> databaseWriter.write(writes.withOnly(write)))
        : succeededFuture(((Answered) result).answer());
  }

  private Future<Answer> redirect(
      Target target,
      ShardLayout layout,
      Supplier<Future<List<Answer>>> retry,
      Supplier<Future<List<ShardResult>>> bypassCache) {
    remember(target, layout);
    return switch (layout.state()) {
      case STEADY -> retry.get().map(one -> one.get(0));
      case CHANGING ->
          Timeouts.after(vertx, RESHARD_RETRY_DELAY)
              .compose(waited -> retry.get())
              .map(one -> one.get(0));
      case OVERDUE -> bypassCache.get().map(one -> ((Answered) one.get(0)).answer());
    };
  }

  private Optional<SplitTargetHandler> splitOf(Target target) {
    return splitTargets.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(splitTargets.get(target));
  }

  private void remember(Target target, ShardLayout layout) {
    SplitTargetHandler known = splitTargets.get(target);
    if (layout.equals(ShardLayout.UNSPLIT)) {
      splitTargets.remove(target);
    } else if (known == null || !known.layout().equals(layout)) {
      if (splitTargets.size() == MAX_SPLIT_TARGETS) {
        splitTargets.clear();
      }
      splitTargets.put(
          target,
          new SplitTargetHandler(vertx, layout, reader, writer, databaseReader, databaseWriter));
    }
  }
}

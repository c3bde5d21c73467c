package io.tallygate.counters.sharding;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableLongArray;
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
import io.tallygate.model.Change;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.ShardLayout;
import io.tallygate.model.Target;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers for a target that is split into shards. A user belongs to one shard, which applies their
 * writes and knows their reactions. The counts in an answer are the sums over all shards.
 *
 * <p>A read asks every shard. A write asks only its own, and adds the latest counts that this event
 * loop has seen of the others.
 */
final class SplitTargetHandler {
  /**
   * How old the other shards' counts may be in a write's answer. They are refreshed at half this
   * age, so that no write has to wait.
   */
  private static final Duration MAX_AGE = Duration.ofMillis(100);

  /**
   * No shard sees the sum, so increments and counts this large get their range checked separately.
   */
  private static final long LARGE_DELTA = 1L << 32;

  private static final long LARGE_COUNT = Counter.MAX_COUNT / 2;

  private final Vertx vertx;
  private final ShardLayout layout;
  private final SingleShardReader reader;
  private final SingleShardWriter writer;
  private final DatabaseReader databaseReader;
  private final DatabaseWriter databaseWriter;

  /** The latest view of each shard, or nothing before the first write. */
  private final List<TargetView> views = new ArrayList<>();

  private long viewsNanos;
  private Future<List<ShardResult>> refresh = succeededFuture();

  SplitTargetHandler(
      Vertx vertx,
      ShardLayout layout,
      SingleShardReader reader,
      SingleShardWriter writer,
      DatabaseReader databaseReader,
      DatabaseWriter databaseWriter) {
    this.vertx = vertx;
    this.layout = layout;
    this.reader = reader;
    this.writer = writer;
    this.databaseReader = databaseReader;
    this.databaseWriter = databaseWriter;
  }

  ShardLayout layout() {
    return layout;
  }

  Future<ShardResult> read(ShardRead read) {
    int own = shardOf(read.target(), read.user());
    return readShards(read, own)
        .compose(
            results ->
                ifAllAnswered(
                    results,
                    () -> succeededFuture(ShardResult.of(sum(viewsOf(results), own))),
                    () -> databaseReader.read(List.of(read)).map(one -> one.get(0))));
  }

  /** Applies a single write. */
  Future<ShardResult> write(ShardWrites single) {
    long ageNanos = views.isEmpty() ? Long.MAX_VALUE : System.nanoTime() - viewsNanos;
    if (ageNanos > MAX_AGE.toNanos() / 2 && refresh.isComplete()) {
      refresh = refreshViews(single);
    }
    return ageNanos <= MAX_AGE.toNanos()
        ? writeWithViews(single)
        : refresh.compose(
            results ->
                ifAllAnswered(
                    results, () -> writeWithViews(single), () -> writeToDatabase(single)));
  }

  private Future<ShardResult> writeWithViews(ShardWrites single) {
    Request.Write request = single.writes().get(0).request();
    return request instanceof Request.Add add
            && (Math.abs(add.delta()) >= LARGE_DELTA || Math.abs(totalOf(add)) > LARGE_COUNT)
        ? addLarge(single, add)
        : writeToShard(single, request);
  }

  /**
   * Only PostgreSQL sees the sum, so the increment is made durable, which lets PostgreSQL refuse
   * it. The answer then waits until every gateway's views are new enough to include it.
   */
  private Future<ShardResult> addLarge(ShardWrites single, Request.Add add) {
    if (Math.abs(totalOf(add) + add.delta()) > Counter.MAX_COUNT) {
      return writeToDatabase(single);
    }
    return writeToShard(single, add.madeDurable())
        .compose(
            result -> {
              if (!(result instanceof Answered answered)) {
                return succeededFuture(result);
              }
              // The shard's own count can leave the range while the sum stays within it.
              return answered.answer().equals(Problem.OUT_OF_RANGE)
                  ? writeToDatabase(single)
                  : Timeouts.after(vertx, MAX_AGE).map(result);
            });
  }

  private long totalOf(Request.Add add) {

    return views.stream().mapToLong(view -> view.countOf(add.type(), add.counter())).sum();
  }

  private Future<ShardResult> writeToDatabase(ShardWrites single) {
    return databaseWriter.write(single).map(one -> one.get(0));
  }

  private Future<ShardResult> writeToShard(ShardWrites single, Request.Write request) {
    String member =
        request.user() == null && request instanceof Request.Add add ? add.key() : request.user();
    int own = shardOf(single.target(), member);
    Change change =
        single
            .writes()
            .get(0)
            .change()
            .viaShard(single.target().withShard(layout.shards().get(own)));
    return writer
        .write(single.withOnly(new PendingWrite(request, change)))
        .map(one -> withOtherShards(one.get(0), own, request.durable()));
  }

  private ShardResult withOtherShards(ShardResult result, int own, boolean durable) {
    if (!(result instanceof Answered answered)) {
      expireViews();
      return result;
    }
    if (answered.coversAllShards() || !(answered.answer() instanceof TargetView view)) {
      return result;
    }
    // A durable write's view is old by the time that it is answered, so it is not kept for others.
    List<TargetView> all = durable ? new ArrayList<>(views) : views;
    all.set(own, view);
    return ShardResult.of(sum(all, own));
  }

  /** Other writes wait for this too, so it does not inherit the age of the one that starts it. */
  private Future<List<ShardResult>> refreshViews(ShardWrites single) {
    long askedNanos = System.nanoTime();
    TargetType type = single.writes().get(0).request().type();
    return readShards(new ShardRead(single.target(), type, null, askedNanos), -1)
        .map(
            results -> {
              if (results.stream().allMatch(SplitTargetHandler::isShardView)) {
                views.clear();
                views.addAll(viewsOf(results));
                viewsNanos = askedNanos;
              }
              return results;
            });
  }

  private void expireViews() {
    viewsNanos -= MAX_AGE.toNanos();
  }

  /** Reads every shard. Only the user's own shard is asked for their reactions. */
  private Future<List<ShardResult>> readShards(ShardRead read, int own) {
    var reads = new ArrayList<ShardRead>();
    for (long shard : layout.shards()) {
      String user = reads.size() == own ? read.user() : null;
      reads.add(
          new ShardRead(read.target().withShard(shard), read.type(), user, read.receivedNanos()));
    }
    return reader.read(reads);
  }

  /**
   * Goes on if every shard gave its own counts. A closed shard whose Redis is unavailable cannot
   * redirect us, so then the whole target is left to the database.
   */
  private Future<ShardResult> ifAllAnswered(
      List<ShardResult> results,
      Supplier<Future<ShardResult>> next,
      Supplier<Future<ShardResult>> useDatabase) {
    if (results.stream()
        .anyMatch(result -> result instanceof Answered answered && answered.coversAllShards())) {
      return useDatabase.get();
    }
    Optional<ShardResult> moved = results.stream().filter(Moved.class::isInstance).findFirst();
    moved.ifPresent(result -> expireViews());
    return moved
        .or(() -> results.stream().filter(result -> !isShardView(result)).findFirst())
        .map(Future::succeededFuture)
        .orElseGet(next);
  }

  /** All of a member's state lives in one shard. A write with no member may go to any. */
  private int shardOf(Target target, @Nullable String member) {
    int shards = layout.shards().size();
    return member == null
        ? ThreadLocalRandom.current().nextInt(shards)
        : Math.floorMod(
            Hashing.murmur3_32_fixed(target.partitionHash()).hashString(member, UTF_8).asInt(),
            shards);
  }

  private static boolean isShardView(ShardResult result) {
    return result instanceof Answered answered
        && !answered.coversAllShards()
        && answered.answer() instanceof TargetView;
  }

  private static List<TargetView> viewsOf(List<ShardResult> results) {
    return results.stream().map(result -> (TargetView) ((Answered) result).answer()).toList();
  }

  private static TargetView sum(List<TargetView> shards, int own) {
    long[] counts = new long[shards.get(own).counts().length()];
    boolean degraded = false;
    for (TargetView shard : shards) {
      Arrays.setAll(counts, i -> counts[i] + shard.counts().get(i));
      degraded |= shard.degraded();
    }
    return new TargetView(
        ImmutableLongArray.copyOf(counts),
        shards.get(own).access(),
        shards.get(own).mine(),
        shards.get(own).changed(),
        degraded);
  }
}

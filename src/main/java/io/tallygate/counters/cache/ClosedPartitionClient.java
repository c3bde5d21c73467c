package io.tallygate.counters.cache;

import static io.tallygate.counters.cache.CacheInspector.START_CURSOR;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Closes, drains and deletes partitions that are being replaced. Confined to one context. */
public final class ClosedPartitionClient {
  private static final LuaScript DRAIN = LuaScript.load("counters/cache/drain_closed");
  private static final LuaScript DELETE = LuaScript.load("counters/cache/delete_closed");
  private static final int KEYS_PER_SCAN = 1000;
  private static final Duration BETWEEN_PAGES = Duration.ofMillis(2);

  private final Vertx vertx;
  private final RedisTopology topology;
  private final RedisClient redis;

  public ClosedPartitionClient(Vertx vertx, RedisTopology topology) {
    this.vertx = vertx;
    this.topology = topology;
    this.redis = topology.newClient(List.of());
  }

  /** As {@code drain_closed.lua} describes them. */
  public enum Outcome {
    TAKEN,
    EMPTY,
    LEASED,
    NOT_OWNED
  }

  /** The batch has entries only if the outcome is {@code TAKEN}. */
  public record Reply(Outcome outcome, DrainBatch batch) {
    static Reply of(Response reply) {
      List<StreamEntry> entries = reply.get(1).stream().map(StreamEntry::read).toList();
      return new Reply(
          Outcome.valueOf(reply.get(0).toString()), new DrainBatch(Watermarks.INVALID, 0, entries));
    }

    public String lastEntry() {
      return batch.entries().get(batch.entries().size() - 1).id();
    }
  }

  /**
   * Closes the partition, and takes its next batch.
   *
   * @param stored the last entry of the previous batch once that is stored, or else empty
   */
  public Future<Reply> take(Partition partition, int changes, String stored) {
    Object[] arguments = {
      changes, ChangeStream.LEASE.toMillis(), System.currentTimeMillis(), stored
    };
    return redis
        .runBypassingBreaker(partition, DRAIN.with(RedisKeys.of(partition), arguments))
        .map(Reply::of);
  }

  /** Deletes every key of these partitions, except in any that is in use again. */
  public Future<?> deleteKeys(List<Partition> all) {
    return Future.join(topology.byNode(all).stream().map(this::deleteCache).toList())
        .compose(deleted -> Futures.forEach(all, this::deleteState));
  }

  /** Deletes the few keys that a gateway creates merely by claiming a partition. */
  public Future<Response> deleteState(Partition partition) {
    return delete(partition, RedisKeys.ofOwner(partition));
  }

  /** A scan visits all of a node's keys whatever its pattern, so the partitions share one. */
  private Future<?> deleteCache(List<Partition> ofOneNode) {
    Map<String, Partition> byPrefix = Maps.uniqueIndex(ofOneNode, each -> each.key(""));
    var cursor = new AtomicReference<>(START_CURSOR);
    return Polling.every(
        vertx,
        BETWEEN_PAGES,
        () ->
            deletePage(ofOneNode.get(0), byPrefix, requireNonNull(cursor.get()))
                .onSuccess(cursor::set),
        START_CURSOR::equals);
  }

  /** Returns the next cursor. */
  private Future<String> deletePage(Partition any, Map<String, Partition> byPrefix, String cursor) {
    String pattern = Partition.keyPattern(any.count());
    Request scan = Request.cmd(Command.SCAN, cursor, "MATCH", pattern, "COUNT", KEYS_PER_SCAN);
    return redis
        .sendBypassingBreaker(any, scan)
        .compose(page -> deleteCached(page.get(1), byPrefix).map(page.get(0).toString()));
  }

  /** The state is kept to the end, so that a gateway can open the partition again meanwhile. */
  private Future<?> deleteCached(Response page, Map<String, Partition> byPrefix) {
    List<String> keys =
        page.stream()
            .map(Response::toString)
            .filter(key -> isCached(key, byPrefix.get(RedisKeys.prefixOf(key))))
            .toList();
    var byPartition =
        new Groups<>(keys, key -> requireNonNull(byPrefix.get(RedisKeys.prefixOf(key))));
    return Future.all(byPartition.map(this::delete));
  }

  private static boolean isCached(String key, @Nullable Partition partition) {
    return partition != null && !RedisKeys.ofOwner(partition).contains(key);
  }

  private Future<Response> delete(Partition partition, List<String> keys) {
    List<String> all = Stream.concat(RedisKeys.of(partition).stream(), keys.stream()).toList();
    return redis.runBypassingBreaker(partition, DELETE.with(all));
  }
}

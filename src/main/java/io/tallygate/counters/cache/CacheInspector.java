package io.tallygate.counters.cache;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisServerInfo;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Inspects the cache for status, purging, reconciling and erasing. It bypasses the circuit
 * breakers, because a Redis that callers avoid may still hold a backlog. Confined to one context.
 */
public final class CacheInspector {

  private static final LuaScript FIND_CLEAN = LuaScript.load("counters/cache/find_clean");
  private static final LuaScript EVICT = LuaScript.load("counters/cache/evict");
  private static final LuaScript FIND_USER = LuaScript.load("counters/cache/find_user");
  private static final int KEYS_PER_SCAN = 500;

  /** The cursor that starts a scan. Redis returns it again when the scan is over. */
  public static final String START_CURSOR = "0";

  private final RedisClient redis;

  public CacheInspector(RedisTopology topology) {

    this.redis = topology.newClient(List.of());
  }

  /** A cached target with nothing to store, whose counts should equal PostgreSQL's. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record CleanTarget(Target target, List<Count> counts, byte[] header) {}

  public record Page<T>(List<T> targets, String cursor) {}

  public List<Partition> partitions() {
    return redis.partitions();
  }

  /** Returns every partition's watermarks. It never fails. */
  public Future<List<Watermarks>> watermarks() {
    return watermarks(partitions());
  }

  public Future<List<Watermarks>> watermarks(List<Partition> some) {
    return Futures.forEach(some, this::watermarks);
  }

  /** The watermarks are invalid if Redis does not answer. */
  public Future<Watermarks> watermarks(Partition partition) {
    return run(partition, Watermarks.call(partition))
        .map(Watermarks::of)
        .otherwise(Watermarks.INVALID);
  }

  /** Finds the next clean targets, and drops any targets of older epochs on the way. */
  public Future<Page<CleanTarget>> scanClean(Partition partition, String cursor) {
    return scan(partition, cursor, page -> findClean(partition, page));
  }

  private Future<List<CleanTarget>> findClean(Partition partition, List<Target> page) {
    return runInValidEpoch(partition, FIND_CLEAN.with(RedisKeys.of(partition, page)))
        .map(reply -> reply.stream().map(found -> cleanTarget(page, found)).toList());
  }

  private static CleanTarget cleanTarget(List<Target> page, Response found) {
    var header = new TargetHeader(found.get(1).toBytes());
    return new CleanTarget(page.get(found.get(0).toInteger()), header.counts(), header.packed());
  }

  /** Finds the next targets with a reaction or key of the user, and drops other mentions. */
  public Future<Page<Target>> findUser(Partition partition, String cursor, String user) {
    return scan(partition, cursor, page -> findUser(partition, page, user, new ArrayList<>()));
  }

  private Future<List<Target>> findUser(
      Partition partition, List<Target> left, String user, List<Target> found) {
    return runInValidEpoch(partition, FIND_USER.with(RedisKeys.of(partition, left), user))
        .compose(
            reply -> {
              reply.get(1).forEach(at -> found.add(left.get(at.toInteger())));
              List<Target> rest = left.subList(reply.get(0).toInteger(), left.size());
              return rest.isEmpty()
                  ? succeededFuture(found)
                  : findUser(partition, rest, user, found);
            });
  }

  /** SCAN is a call of its own, because a script must declare its keys before it runs. */
  private <T> Future<Page<T>> scan(
      Partition partition, String cursor, Function<List<Target>, Future<List<T>>> inspect) {
    String prefix = RedisKeys.targetPrefix(partition);
    Request scan = Request.cmd(Command.SCAN, cursor, "MATCH", prefix + "*", "COUNT", KEYS_PER_SCAN);
    return ifReachable(partition, client -> client.sendBypassingBreaker(partition, scan))
        .compose(
            reply -> {
              List<Target> page =
                  reply.get(1).stream().map(key -> RedisKeys.target(key.toString())).toList();
              return inspect.apply(page).map(found -> new Page<>(found, reply.get(0).toString()));
            });
  }

  /** Reads fresh INFO from the partition's master. */
  public Future<RedisServerInfo> server(Partition partition) {
    return ifReachable(partition, client -> client.info(partition));
  }

  /** Evicts the targets that are unchanged since the scan, and returns their number. */
  public Future<Integer> evict(Partition partition, List<CleanTarget> targets) {
    if (targets.isEmpty()) {
      return succeededFuture(0);
    }
    List<String> keys = RedisKeys.of(partition, Lists.transform(targets, CleanTarget::target));
    return run(partition, EVICT.with(keys, targets.stream().map(CleanTarget::header).toArray()))
        .map(Response::toInteger);
  }

  private Future<Response> runInValidEpoch(Partition partition, LuaScript.Call call) {
    return run(partition, call)
        .compose(
            reply ->
                reply == null
                    ? failedFuture(new UnavailableException("the partition has no open epoch"))
                    : succeededFuture(reply));
  }

  private Future<Response> run(Partition partition, LuaScript.Call call) {
    return ifReachable(partition, client -> client.runBypassingBreaker(partition, call));
  }

  private <T> Future<T> ifReachable(Partition partition, Function<RedisClient, Future<T>> work) {
    return redis.isReachable(partition)
        ? work.apply(redis)
        : failedFuture(new UnavailableException("Redis is down"));
  }
}

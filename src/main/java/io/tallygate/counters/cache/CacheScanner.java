package io.tallygate.counters.cache;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.tallygate.platform.redis.ServerInfo;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Looks the cache over, for status, purging, reconciling and erasing. It goes past the breakers,
 * because a Redis that callers are kept away from may still hold a backlog. Confined to one
 * context.
 */
public final class CacheScanner {

  private static final LuaScript SURVEY = LuaScript.load("counters/cache/find_clean");
  private static final LuaScript EVICT = LuaScript.load("counters/cache/evict");
  private static final LuaScript FIND_USER = LuaScript.load("counters/cache/find_user");
  private static final int KEYS_PER_SCAN = 500;

  /** The cursor at the start of a walk, and at its end. */
  public static final String START_CURSOR = "0";

  private final List<Partition> partitions;
  private final RedisClient redis;

  public CacheScanner(RedisTopology topology) {
    this.partitions = topology.partitions();
    this.redis = topology.newClient(List.of());
  }

  /** A cached target with nothing to store, whose counts should equal PostgreSQL's. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record CleanTarget(Target target, List<Count> counts, byte[] header) {}

  /** One step of a walk. */
  public record Page<T>(List<T> targets, String cursor) {}

  public List<Partition> partitions() {
    return partitions;
  }

  /** One for each partition, untrusted where Redis does not answer. It never fails. */
  public Future<List<Watermarks>> watermarks() {
    return watermarks(partitions);
  }

  public Future<List<Watermarks>> watermarks(List<Partition> some) {
    List<Future<Watermarks>> watermarks = some.stream().map(this::watermarks).toList();
    return Future.all(watermarks).map(all -> watermarks.stream().map(Future::result).toList());
  }

  /** Untrusted if Redis does not answer. */
  public Future<Watermarks> watermarks(Partition partition) {
    return run(partition, Watermarks.ask(partition))
        .map(Watermarks::of)
        .otherwise(Watermarks.INVALID);
  }

  /**
   * Finds the next targets that have nothing to store, and drops any of older epochs on the way.
   */
  public Future<Page<CleanTarget>> scanClean(Partition partition, String cursor) {
    return scan(
        partition,
        cursor,
        page ->
            runTrusted(partition, SURVEY.with(RedisKeys.of(partition, page)))
                .map(reply -> reply.stream().map(found -> settled(page, found)).toList()));
  }

  private static CleanTarget settled(List<Target> page, Response found) {
    byte[] head = found.get(1).toBytes();
    return new CleanTarget(
        page.get(found.get(0).toInteger()), new TargetHeader(head).counts(), head);
  }

  /**
   * Finds the next targets that hold a reaction or a key of the user. Any other mention is dropped.
   */
  public Future<Page<Target>> findUser(Partition partition, String cursor, String user) {
    return scan(partition, cursor, page -> findUser(partition, page, user, new ArrayList<>()));
  }

  private Future<List<Target>> findUser(
      Partition partition, List<Target> left, String user, List<Target> found) {
    return runTrusted(partition, FIND_USER.with(RedisKeys.of(partition, left), user))
        .compose(
            reply -> {
              reply.get(1).forEach(at -> found.add(left.get(at.toInteger())));
              List<Target> rest = left.subList(reply.get(0).toInteger(), left.size());
              return rest.isEmpty()
                  ? succeededFuture(found)
                  : findUser(partition, rest, user, found);
            });
  }

  /** The scan is no part of a script, because a script must declare its keys before it runs. */
  private <T> Future<Page<T>> scan(
      Partition partition, String cursor, Function<List<Target>, Future<List<T>>> look) {
    String prefix = RedisKeys.targetPrefix(partition);
    Request scan = Request.cmd(Command.SCAN, cursor, "MATCH", prefix + "*", "COUNT", KEYS_PER_SCAN);
    return ifAnswering(partition, client -> client.sendBypassingBreaker(partition, scan))
        .compose(
            reply -> {
              List<Target> page =
                  reply.get(1).stream()
                      .map(key -> RedisKeys.target(key.toString().substring(prefix.length())))
                      .toList();
              return look.apply(page).map(found -> new Page<>(found, reply.get(0).toString()));
            });
  }

  /** Asks the partition's master about itself now. */
  public Future<ServerInfo> server(Partition partition) {
    return ifAnswering(partition, client -> client.info(partition));
  }

  /** Drops those that are still as they were seen, and returns how many those are. */
  public Future<Integer> evict(Partition partition, List<CleanTarget> wrong) {
    if (wrong.isEmpty()) {
      return succeededFuture(0);
    }
    List<String> keys = RedisKeys.of(partition, Lists.transform(wrong, CleanTarget::target));
    return run(partition, EVICT.with(keys, wrong.stream().map(CleanTarget::header).toArray()))
        .map(Response::toInteger);
  }

  private Future<Response> runTrusted(Partition partition, LuaScript.Call call) {
    return run(partition, call)
        .compose(
            reply ->
                reply == null
                    ? failedFuture(new UnavailableException("the partition has no open epoch"))
                    : succeededFuture(reply));
  }

  private Future<Response> run(Partition partition, LuaScript.Call call) {
    return ifAnswering(partition, client -> client.runBypassingBreaker(partition, call));
  }

  private <T> Future<T> ifAnswering(Partition partition, Function<RedisClient, Future<T>> work) {
    return redis.isReachable(partition)
        ? work.apply(redis)
        : failedFuture(new UnavailableException("Redis is down"));
  }
}

package io.tallygate.cache;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.redis.ServerInfo;
import io.tallygate.redis.Topology;
import io.tallygate.support.Unavailable;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Looks the cache over, for status, purging, reconciling and erasing. It goes past the breakers,
 * because a Redis that callers are kept away from may still hold a backlog. Confined to one
 * context.
 */
public final class Survey {

  private static final Script SURVEY = Script.load("survey");
  private static final Script EVICT = Script.load("evict");
  private static final Script FIND_USER = Script.load("find_user");
  private static final int KEYS_PER_SCAN = 500;

  /** The cursor at the start of a walk, and at its end. */
  public static final String EDGE = "0";

  private final List<Partition> partitions;
  private final @Nullable RedisClient redis;

  /** With no topology there are no partitions, and nothing to look at. */
  public Survey(@Nullable Topology topology) {
    this.partitions = topology == null ? List.of() : topology.partitions();
    this.redis = topology == null ? null : topology.newClient(List.of());
  }

  /** A cached target with nothing to store, whose counts should equal PostgreSQL's. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Settled(Target target, List<Count> counts, byte[] head) {}

  /** One step of a walk. */
  public record Step<T>(List<T> targets, String cursor) {}

  public List<Partition> partitions() {
    return partitions;
  }

  /** One for each partition, untrusted where Redis does not answer. It never fails. */
  public Future<List<Mark>> marks() {
    return marks(partitions);
  }

  public Future<List<Mark>> marks(List<Partition> some) {
    List<Future<Mark>> marks = some.stream().map(this::mark).toList();
    return Future.all(marks).map(all -> marks.stream().map(Future::result).toList());
  }

  /** Untrusted if Redis does not answer. */
  public Future<Mark> mark(Partition partition) {
    return run(partition, Mark.ask(partition)).map(Mark::of).otherwise(Mark.UNTRUSTED);
  }

  /**
   * Finds the next targets that have nothing to store, and drops any of older epochs on the way.
   */
  public Future<Step<Settled>> walk(Partition partition, String cursor) {
    return scan(
        partition,
        cursor,
        page ->
            runTrusted(partition, SURVEY.with(Keys.of(partition, page)))
                .map(reply -> reply.stream().map(found -> settled(page, found)).toList()));
  }

  private static Settled settled(List<Target> page, Response found) {
    byte[] head = found.get(1).toBytes();
    return new Settled(page.get(found.get(0).toInteger()), new Head(head).counts(), head);
  }

  /**
   * Finds the next targets that hold a reaction or a key of the user. Any other mention is dropped.
   */
  public Future<Step<Target>> findUser(Partition partition, String cursor, String user) {
    return scan(partition, cursor, page -> findUser(partition, page, user, new ArrayList<>()));
  }

  private Future<List<Target>> findUser(
      Partition partition, List<Target> left, String user, List<Target> found) {
    return runTrusted(partition, FIND_USER.with(Keys.of(partition, left), user))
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
  private <T> Future<Step<T>> scan(
      Partition partition, String cursor, Function<List<Target>, Future<List<T>>> look) {
    String prefix = Keys.targetPrefix(partition);
    Request scan = Request.cmd(Command.SCAN, cursor, "MATCH", prefix + "*", "COUNT", KEYS_PER_SCAN);
    return ifAnswering(partition, client -> client.sendUnguarded(partition, scan))
        .compose(
            reply -> {
              List<Target> page =
                  reply.get(1).stream()
                      .map(key -> Keys.target(key.toString().substring(prefix.length())))
                      .toList();
              return look.apply(page).map(found -> new Step<>(found, reply.get(0).toString()));
            });
  }

  /** Asks the partition's master about itself now. */
  public Future<ServerInfo> server(Partition partition) {
    return ifAnswering(partition, client -> client.info(partition));
  }

  /** Drops those that are still as they were seen, and returns how many those are. */
  public Future<Integer> evict(Partition partition, List<Settled> wrong) {
    if (wrong.isEmpty()) {
      return succeededFuture(0);
    }
    List<String> keys = Keys.of(partition, Lists.transform(wrong, Settled::target));
    return run(partition, EVICT.with(keys, wrong.stream().map(Settled::head).toArray()))
        .map(Response::toInteger);
  }

  private Future<Response> runTrusted(Partition partition, Script.Call call) {
    return run(partition, call)
        .compose(
            reply ->
                reply == null
                    ? failedFuture(new Unavailable("the partition has no open epoch"))
                    : succeededFuture(reply));
  }

  private Future<Response> run(Partition partition, Script.Call call) {
    return ifAnswering(partition, client -> client.runUnguarded(partition, call));
  }

  private <T> Future<T> ifAnswering(Partition partition, Function<RedisClient, Future<T>> work) {
    return requireNonNull(redis).isAnswering(partition)
        ? work.apply(redis)
        : failedFuture(new Unavailable("Redis is down"));
  }
}

package io.tallygate.app;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.OwnershipClient;
import io.tallygate.counters.cache.OwnershipClient.Owner;
import io.tallygate.counters.store.PartitionStatus;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes PostgreSQL forget the number of partitions, so that the next gateway can record another.
 * Nothing drains the old streams afterwards, so it refuses unless they are known to be empty.
 */
public final class Repartition {

  private static final SqlStatement SURVEY = SqlStatement.load("app/read_gateway_state");
  private static final SqlStatement FORGET = SqlStatement.load("app/forget_partitions");
  private static final String RUNNING =
      "a gateway was running in the last minute, and has not stopped cleanly; wait for a backlog of 0, then stop them all";
  private static final String REMEDY =
      "; start a gateway with the old settings, wait for a backlog of 0, stop it, and try again";

  private static final String IN_USE =
      "a gateway is using this Redis, perhaps for another database";

  /** Also long enough for a gateway of version 0.1 that has stopped to no longer count. */
  private static final Duration WAIT_FOR_HEARTBEATS = Duration.ofSeconds(3);

  private final Vertx vertx;
  private final Database database;
  private final @Nullable RedisSettings redis;

  public Repartition(Vertx vertx, Database database, @Nullable RedisSettings redis) {
    this.vertx = vertx;
    this.database = database;
    this.redis = redis;
  }

  /** Fails with {@link MisconfiguredException} if a change could be stranded. */
  public Future<?> run() {
    return database
        .run(SURVEY::one)
        .compose(
            gateways ->
                gateways.getBoolean(0) ? refuse(RUNNING) : checkStreams(gateways.getBoolean(1)))
        .compose(empty -> database.run(FORGET::one))
        .compose(forgotten -> forgotten.getBoolean(0) ? succeededFuture() : refuse(RUNNING));
  }

  /** After an unclean stop it takes the very Redis that was in use to show that nothing is left. */
  private Future<?> checkStreams(boolean uncleanStop) {
    return database
        .run(PartitionStatus::readAll)
        .compose(
            statuses -> {
              if (statuses.isEmpty()) {
                return succeededFuture();
              }
              if (redis == null) {
                return uncleanStop
                    ? refuse(
                        "a gateway did not stop cleanly, and there is no Redis URL to look for its writes at"
                            + REMEDY)
                    : succeededFuture();
              }
              return clearIfDrained(redis, statuses, uncleanStop);
            });
  }

  /** No erase looks at the old partitions again, so what they have cached must go now. */
  private Future<Void> clearIfDrained(
      RedisSettings settings, List<PartitionStatus> statuses, boolean uncleanStop) {
    var topology = new RedisTopology(vertx, () -> settings, statuses.size());
    var owners = new OwnershipClient(topology);
    return topology
        .start()
        .compose(started -> read(topology, owners))
        .compose(
            first ->
                Deadline.after(vertx, WAIT_FOR_HEARTBEATS)
                    .compose(waited -> read(topology, owners))
                    .compose(
                        found ->
                            isInUse(first, found)
                                ? refuse(IN_USE)
                                : check(statuses, found, uncleanStop).map(found)))
        .compose(
            found ->
                Future.all(
                    topology.partitions().stream()
                        .filter(
                            each ->
                                found.get(each.index()).epoch()
                                    == statuses.get(each.index()).epoch())
                        .map(owners::clear)
                        .toList()))
        .mapEmpty();
  }

  private static Future<List<Owner>> read(RedisTopology topology, OwnershipClient owners) {
    return Future.all(topology.partitions().stream().map(owners::read).toList())
        .map(all -> all.<Owner>list())
        .recover(
            cause ->
                refuse(
                    "Redis cannot be asked whether it holds a backlog: "
                        + OutageLog.describe(cause)));
  }

  /** On a copy of a database, PostgreSQL knows nothing of the original's gateways. Redis does. */
  private static boolean isInUse(List<Owner> earlier, List<Owner> now) {
    return !Lists.transform(earlier, Owner::heartbeats)
            .equals(Lists.transform(now, Owner::heartbeats))
        || now.stream().anyMatch(owner -> owner.database().isEmpty() && owner.hasGateways());
  }

  private static Future<Void> check(
      List<PartitionStatus> statuses, List<Owner> owners, boolean uncleanStop) {
    for (int index = 0; index < statuses.size(); index++) {
      if (owners.get(index).hasBacklog()) {
        return refuse("Redis holds changes that are not stored yet" + REMEDY);
      }
      if (uncleanStop && owners.get(index).epoch() != statuses.get(index).epoch()) {
        return refuse(
            "a gateway did not stop cleanly, and this Redis is not as it left it" + REMEDY);
      }
    }
    return succeededFuture();
  }

  private static <T> Future<T> refuse(String why) {
    return failedFuture(new MisconfiguredException(why));
  }
}

package io.tallygate.app;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.OwningDatabaseClient;
import io.tallygate.counters.cache.OwningDatabaseClient.Owner;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes PostgreSQL forget the number of partitions, so that the next gateway can record another.
 * Nothing drains the old streams afterwards, so this refuses unless they are known to be empty.
 */
public record PartitionCountReset(Vertx vertx, Database database, @Nullable RedisSettings redis) {
  private static final SqlStatement READ_GATEWAYS = SqlStatement.load("app/read_gateway_state");
  private static final SqlStatement FORGET = SqlStatement.load("app/forget_partitions");
  private static final String RUNNING =
      "a gateway was running in the last minute, and has not stopped cleanly; wait for a backlog of 0, then stop them all";
  private static final String REMEDY =
      "; start a gateway with the old settings, wait for a backlog of 0, stop it, and try again";
  private static final String NO_REDIS =
      "a gateway did not stop cleanly, and there is no Redis URL to look for its writes at";
  private static final String IN_USE =
      "a gateway is using this Redis, perhaps for another database";

  /** This is also long enough for a stopped gateway of version 0.1 to drop out of Redis. */
  private static final Duration WAIT_FOR_HEARTBEATS = Duration.ofSeconds(3);

  /** Fails with {@link MisconfiguredException} if a change could be left behind in a stream. */
  public Future<?> run() {
    return database
        .one(READ_GATEWAYS)
        .compose(row -> row.getBoolean(0) ? refuse(RUNNING) : checkStreams(row.getBoolean(1)))
        .compose(empty -> database.one(FORGET))
        .compose(forgotten -> forgotten.getBoolean(0) ? succeededFuture() : refuse(RUNNING));
  }

  private Future<Void> checkStreams(boolean uncleanStop) {
    return database
        .run(StoredPartitionState::readAll)
        .compose(all -> all.isEmpty() ? succeededFuture() : clearIfDrained(all, uncleanStop));
  }

  /** After an unclean stop, only the Redis that was in use can show that nothing is left. */
  private Future<Void> clearIfDrained(List<StoredPartitionState> statuses, boolean uncleanStop) {
    if (redis == null) {
      return uncleanStop ? refuse(NO_REDIS + REMEDY) : succeededFuture();
    }
    var topology = new RedisTopology(vertx, () -> redis, statuses.size());
    var client = new OwningDatabaseClient(topology);
    return topology
        .start()
        .compose(started -> readIfUnused(topology.partitions(), client))
        .compose(owners -> check(statuses, owners, uncleanStop).map(owners))
        .compose(owners -> clear(topology.partitions(), client, owners, statuses));
  }

  /** Reads the owners twice. A gateway that is running sends a heartbeat in between. */
  private Future<List<Owner>> readIfUnused(
      List<Partition> partitions, OwningDatabaseClient client) {
    Future<List<Owner>> first = read(partitions, client);
    return first
        .compose(owners -> Timeouts.after(vertx, WAIT_FOR_HEARTBEATS))
        .compose(waited -> read(partitions, client))
        .compose(now -> isInUse(first.result(), now) ? refuse(IN_USE) : succeededFuture(now));
  }

  /** An erasure would never search the old partitions, so their cached data is deleted here. */
  private static Future<Void> clear(
      List<Partition> all,
      OwningDatabaseClient client,
      List<Owner> owners,
      List<StoredPartitionState> statuses) {
    Predicate<Partition> isOurs =
        each -> owners.get(each.index()).epoch() == statuses.get(each.index()).epoch();
    return Future.all(all.stream().filter(isOurs).map(client::clear).toList()).mapEmpty();
  }

  private static Future<List<Owner>> read(List<Partition> partitions, OwningDatabaseClient client) {
    String fault = "Redis cannot be asked whether it holds a backlog: ";
    return Futures.forEach(partitions, client::read)
        .recover(cause -> refuse(fault + OutageLog.describe(cause)));
  }

  /** A copy of a database has no rows for the original's gateways, but Redis sees them. */
  private static boolean isInUse(List<Owner> earlier, List<Owner> now) {
    return !Lists.transform(earlier, Owner::heartbeats)
            .equals(Lists.transform(now, Owner::heartbeats))
        || now.stream().anyMatch(owner -> owner.database().isEmpty() && owner.hasGateways());
  }

  private static Future<Void> check(
      List<StoredPartitionState> statuses, List<Owner> owners, boolean uncleanStop) {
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

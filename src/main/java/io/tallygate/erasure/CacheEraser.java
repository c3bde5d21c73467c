package io.tallygate.erasure;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Splitter;
import io.tallygate.cache.Mark;
import io.tallygate.cache.Survey;
import io.tallygate.limits.Limiter;
import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Topology;
import io.tallygate.store.Ledger;
import io.tallygate.store.PartitionStatus;
import io.tallygate.store.Repairs;
import io.tallygate.store.Source;
import io.tallygate.store.Unrepaired;
import io.tallygate.support.Polling;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Removes a user from Redis, and waits for the drain wherever that has to do it.
 *
 * <p>A partition that cannot be reached is not waited for. Its epoch is ended, so that when it
 * returns its stream is drained and all that it has cached is dropped. Confined to one context.
 */
final class CacheEraser {

  private static final Duration WAIT_LIMIT = Duration.ofSeconds(10);

  /** Long enough for a new epoch to open. */
  private static final Duration UNREACHABLE_AFTER = Duration.ofSeconds(2);

  private final Vertx vertx;
  private final Ledger ledger;
  private final Survey survey;
  private final @Nullable RedisClient redis;

  CacheEraser(Vertx vertx, Ledger ledger, @Nullable Topology topology) {
    this.vertx = vertx;
    this.ledger = ledger;
    this.survey = new Survey(topology);
    this.redis = topology == null ? null : topology.newClient(List.of());
  }

  /**
   * Where the search of the cache goes on.
   *
   * @param next a partition and a cursor, or null at the end
   * @param unreachable whether a partition was passed over
   */
  record Page(@Nullable String next, boolean unreachable) {}

  /** Waits until PostgreSQL has what the streams hold now. Returns false if that takes too long. */
  Future<Boolean> awaitStored() {
    return reachable()
        .compose(partitions -> await(() -> survey.marks(partitions), Mark::haveStoredAllOf));
  }

  /**
   * Waits until the cache has forgotten the records that the present markers put in doubt. A busy
   * target keeps those until its entries are stored. Returns false if that takes too long.
   */
  Future<Boolean> awaitRepaired() {
    return reachable()
        .compose(partitions -> await(() -> Unrepaired.in(ledger.database()), Unrepaired::hasNoneOf))
        .compose(repaired -> repaired ? awaitStored() : succeededFuture(false));
  }

  /** Marks the next targets that name the user for repair. The first position is "0". */
  Future<Page> search(String user, String position) {
    List<String> words = Splitter.on('/').splitToList(position);
    int index = Integer.parseInt(words.get(0));
    if (index >= survey.partitions().size()) {
      return (redis == null ? succeededFuture() : Limiter.forget(redis, user))
          .map(new Page(null, false));
    }
    String following = Integer.toString(index + 1);
    Partition partition = survey.partitions().get(index);
    return survey
        .findUser(partition, words.size() > 1 ? words.get(1) : Survey.EDGE, user)
        .compose(
            found ->
                markForRepair(found.targets())
                    .map(
                        new Page(
                            found.cursor().equals(Survey.EDGE)
                                ? following
                                : index + "/" + found.cursor(),
                            false)),
            failure ->
                reachable()
                    .map(
                        reachable ->
                            reachable.contains(partition)
                                ? new Page(position, false)
                                : new Page(following, true)));
  }

  private Future<?> markForRepair(List<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture()
        : ledger
            .database()
            .transaction(transaction -> Repairs.mark(transaction, targets, Source.DIRECT.epoch()));
  }

  /** Returns the partitions that answer, and ends the epochs of all the others. */
  private Future<List<Partition>> reachable() {
    return Polling.until(vertx, UNREACHABLE_AFTER, this::allAnswerOrAreGivenUp)
        .compose(waited -> survey.marks())
        .compose(
            marks -> {
              var reachable = new ArrayList<Partition>();
              // A gateway that has no Redis reaches none of the partitions that others use.
              Future<?> abandoned = ledger.epochs().abandon(marks.size(), Integer.MAX_VALUE);
              for (Partition partition : survey.partitions()) {
                if (marks.get(partition.index()).trusted()) {
                  reachable.add(partition);
                } else {
                  abandoned =
                      abandoned.compose(
                          done -> ledger.epochs().abandon(partition.index(), partition.index()));
                }
              }
              return abandoned.map(reachable);
            });
  }

  /** A partition whose epoch an earlier step has ended is not waited for again. */
  private Future<Boolean> allAnswerOrAreGivenUp() {
    return ledger
        .database()
        .run(PartitionStatus::readAll)
        .compose(
            statuses ->
                survey
                    .marks()
                    .map(
                        marks ->
                            IntStream.range(0, Math.min(marks.size(), statuses.size()))
                                .allMatch(
                                    index ->
                                        marks.get(index).trusted()
                                            || !statuses.get(index).live())));
  }

  private <T> Future<Boolean> await(Supplier<Future<T>> look, BiPredicate<T, T> passed) {
    return look.get()
        .compose(
            first ->
                Polling.until(
                    vertx, WAIT_LIMIT, () -> look.get().map(now -> passed.test(now, first))));
  }
}

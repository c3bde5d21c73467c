package io.tallygate.counters.groupcommit;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.tallygate.counters.cache.CacheWriteThrough;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.TargetGuard;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.model.Actor;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Count;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Target;
import io.tallygate.model.TargetAccess;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the waiting writes together in one short transaction, which locks their counts first. So
 * a hot count costs one row update for many requests.
 *
 * <p>The new counts are written through to the cache before anyone is answered. The transaction
 * also leaves invalidations, in case this gateway does not get that far.
 *
 * <p>Confined to one context, with one transaction in flight at a time.
 *
 * @param <W> a write
 * @param <A> its answer
 */
public final class GroupCommit<W extends GroupCommit.Write, A> {

  /** After this, the callers of a batch get a 503. */
  public static final Duration TIMEOUT = Duration.ofSeconds(4);

  public static final int MAX_QUEUED = 10_000;

  private final Database database;
  private final ChangeListeners listeners;
  private final CacheWriteThrough cache;
  private final Decider<W, A> decider;
  private final Batcher<W, Future<A>> batcher;

  /** A write to some counts, which is decided while all of them are locked. */
  public interface Write {
    List<CounterKey> counterKeys();

    /**
     * Returns why the state of one of its targets does not allow this write, or null if it does.
     */
    default @Nullable ChangeStatus refusalBy(TargetAccess access) {
      return access.refusalOf(Actor.NONE);
    }
  }

  /** A write to one count. */
  public interface SingleWrite extends Write {
    CounterKey counterKey();

    @Override
    default List<CounterKey> counterKeys() {
      return List.of(counterKey());
    }
  }

  /** Decides writes in their order, writes its own rows, and returns an answer for each. */
  @FunctionalInterface
  public interface Decider<W, A> {
    Future<List<A>> decide(SqlClient transaction, List<W> writes, LockedCounts counts);
  }

  private record Committed<A>(List<Future<A>> answers, Map<Target, List<Count>> counts) {}

  GroupCommit(
      Context context,
      Database database,
      ChangeListeners listeners,
      CacheWriteThrough cache,
      int maxGroup,
      Decider<W, A> decider) {
    this.database = database;
    this.listeners = listeners;
    this.cache = cache;
    this.decider = decider;
    this.batcher =
        new Batcher<>(
            context,
            new Batcher.Limits(maxGroup, MAX_QUEUED),
            write -> write.counterKeys().size(),
            this::send);
  }

  /**
   * Fails with a {@link ProblemException} if the target's state refuses the write, and within
   * seconds if PostgreSQL does not decide it.
   */
  public Future<A> submit(W write) {
    return batcher.submit(write).compose(answer -> answer);
  }

  private Future<List<Future<A>>> send(List<W> writes) {
    var spent = Stopwatch.createStarted();
    Future<List<Future<A>>> answers =
        database
            .workers()
            .failUnavailable(
                writes,
                write -> Lists.transform(write.counterKeys(), CounterKey::target),
                available -> commit(available, spent));
    return Timeouts.within(TIMEOUT, answers).recover(ProblemException::withoutDatabase);
  }

  private Future<List<Future<A>>> commit(List<W> writes, Stopwatch spent) {
    return database
        .transaction(transaction -> check(transaction, writes, spent))
        .map(this::writeThrough)
        .recover(
            failure ->
                ChangeStore.isRejection(failure) ? isolate(writes, spent) : failedFuture(failure));
  }

  /** The next group does not wait for Redis, so each answer is a future of its own. */
  private List<Future<A>> writeThrough(Committed<A> committed) {
    Future<?> written = cache.write(committed.counts());
    return committed.answers().stream().map(answer -> written.compose(done -> answer)).toList();
  }

  private Future<Committed<A>> check(SqlClient transaction, List<W> writes, Stopwatch spent) {
    Future<?> locked = WriterLock.share(transaction);
    Future<TargetGuard> targets =
        TargetGuard.read(transaction, Lists.transform(keysOf(writes), CounterKey::target));
    return Future.all(locked, targets)
        .compose(read -> decideAllowed(transaction, writes, targets.result(), spent));
  }

  private Future<Committed<A>> decideAllowed(
      SqlClient transaction, List<W> writes, TargetGuard targets, Stopwatch spent) {
    List<Optional<ChangeStatus>> refusals =
        writes.stream().map(write -> refusalOf(write, targets)).toList();
    List<W> allowed =
        IntStream.range(0, writes.size())
            .filter(i -> refusals.get(i).isEmpty())
            .mapToObj(writes::get)
            .toList();
    Future<Committed<A>> decided =
        allowed.isEmpty()
            ? succeededFuture(new Committed<>(List.of(), Map.of()))
            : decide(transaction, allowed, targets, spent);
    return decided.map(
        committed -> {
          Iterator<Future<A>> next = committed.answers().iterator();
          var answers = new ArrayList<Future<A>>(writes.size());
          for (Optional<ChangeStatus> refusal : refusals) {
            answers.add(
                refusal.isEmpty()
                    ? next.next()
                    : failedFuture(new ProblemException(refusal.get().problem())));
          }
          return new Committed<>(answers, committed.counts());
        });
  }

  private static Optional<ChangeStatus> refusalOf(Write write, TargetGuard targets) {
    return write.counterKeys().stream()
        .map(key -> write.refusalBy(targets.accessOf(key.target())))
        .filter(Objects::nonNull)
        .findFirst();
  }

  private Future<Committed<A>> decide(
      SqlClient transaction, List<W> writes, TargetGuard targets, Stopwatch spent) {
    var counts = new LockedCounts(keysOf(writes), targets);
    // The decider's statements queue behind the lock, on the same connection.
    Future<?> locked = counts.lock(transaction);
    Future<ChangeListeners> allListeners = listeners.ofAllGateways(transaction);
    Future<List<A>> decided = decider.decide(transaction, writes, counts);
    return locked
        .compose(
            held ->
                isLate(spent)
                    ? failedFuture(new UnavailableException("the locks came too late"))
                    : decided)
        .compose(answers -> allListeners)
        .compose(shared -> counts.store(transaction, shared))
        .map(
            stored ->
                new Committed<>(
                    Lists.transform(decided.result(), Future::succeededFuture), stored));
  }

  private List<CounterKey> keysOf(List<W> writes) {
    return writes.stream().flatMap(write -> write.counterKeys().stream()).toList();
  }

  /** A late group must not commit: its callers got a 503, and may have written again since. */
  private static boolean isLate(Stopwatch spent) {
    return spent.elapsed().compareTo(TIMEOUT) >= 0;
  }

  /** Splits the group again and again, until the write that PostgreSQL refuses is alone. */
  private Future<List<Future<A>>> isolate(List<W> writes, Stopwatch spent) {
    return writes.size() == 1
        ? succeededFuture(List.of(failedFuture(new ProblemException(Problem.REFUSED))))
        : ChangeStore.inHalves(writes, half -> commit(half, spent));
  }
}

package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Joiner;
import com.google.common.base.Stopwatch;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Target;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.OutageLog;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Knows which of Citus's workers are down, so that a batch can leave out their targets instead of
 * failing as a whole. On plain PostgreSQL every target is always available.
 *
 * <p>A target also counts as unavailable while changes to it are deferred, because its worker does
 * not have all of it yet. One context calls {@link #refresh}, and any thread may ask.
 */
public final class CitusWorkers {
  private static final SqlStatement READ = SqlStatement.load("platform/postgres/read_workers");
  private static final SqlStatement LIMIT_PROBE =
      SqlStatement.load("platform/postgres/limit_probe");
  private static final SqlStatement PROBE = SqlStatement.load("platform/postgres/probe_worker");
  private static final SqlStatement RECOVER =
      SqlStatement.load("platform/postgres/recover_commits");
  private static final SqlStatement HAS_DEFERRED =
      SqlStatement.load("platform/postgres/has_deferred_changes");
  private static final SqlStatement FIND_UNAVAILABLE =
      SqlStatement.load("platform/postgres/find_unavailable");

  private static final Duration RECOVERY_INTERVAL = Duration.ofSeconds(2);

  private final Database database;
  private final OutageLog outage = new OutageLog("A worker of Citus");
  private final Stopwatch sinceRecovery = Stopwatch.createStarted();
  private boolean refreshing;
  private volatile State state = new State(List.of(), false);

  private record Worker(int group, String host, int port) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  private record State(List<Worker> down, boolean hasDeferredChanges) {}

  CitusWorkers(Database database) {
    this.database = database;
  }

  public boolean allAvailable() {
    State known = state;
    return known.down().isEmpty() && !known.hasDeferredChanges();
  }

  public boolean hasDeferredChanges() {
    return state.hasDeferredChanges();
  }

  /** The addresses of the workers that do not answer. */
  public List<String> down() {
    return state.down().stream().map(Worker::toString).toList();
  }

  /**
   * Does the work for the items whose targets are available, and the fallback for the others. Each
   * returns a result for each of its items, and the results come back in the order of the items.
   */
  public <T, R> Future<List<R>> split(
      List<T> items,
      Function<T, List<Target>> targets,
      Function<List<T>, Future<List<R>>> work,
      Function<List<T>, Future<List<R>>> fallback) {
    if (allAvailable()) {
      return work.apply(items);
    }
    return find(
            items.stream().flatMap(item -> targets.apply(item).stream()).map(Target::id).toList(),
            true)
        .compose(
            unavailable ->
                Futures.forEachGroup(
                    items,
                    item ->
                        targets.apply(item).stream()
                            .map(Target::id)
                            .noneMatch(unavailable::contains),
                    (available, group) -> (available ? work : fallback).apply(group)));
  }

  /** Like {@link #split}, with the same result for each item that is unavailable. */
  public <T, R> Future<List<R>> skipUnavailable(
      List<T> items,
      Function<T, Target> target,
      Function<List<T>, Future<List<R>>> work,
      R otherwise) {
    return split(
        items,
        item -> List.of(target.apply(item)),
        work,
        skipped -> succeededFuture(Collections.nCopies(skipped.size(), otherwise)));
  }

  /**
   * Like {@link #split}, for work that gives each item a future. That of an unavailable item fails
   * with a 503.
   */
  public <T, R> Future<List<Future<R>>> failUnavailable(
      List<T> items,
      Function<T, List<Target>> targets,
      Function<List<T>, Future<List<Future<R>>>> work) {
    return split(
        items,
        targets,
        work,
        skipped ->
            succeededFuture(
                Collections.nCopies(
                    skipped.size(), failedFuture(new ProblemException(Problem.NO_STORE)))));
  }

  /** Returns those of the targets whose worker is down. */
  public Future<Set<String>> findDown(List<String> targetIds) {
    return state.down().isEmpty() ? succeededFuture(Set.of()) : find(targetIds, false);
  }

  private Future<Set<String>> find(List<String> targetIds, boolean orDeferred) {
    String[] ids = targetIds.stream().distinct().toArray(String[]::new);
    Integer[] groups = new ArrayColumns<>(state.down()).ints(Worker::group);
    return database
        .list(FIND_UNAVAILABLE, row -> row.getString(0), ids, groups, orDeferred)
        .map(HashSet::new);
  }

  /** Probes the workers, unless that is under way. The probe has a connection of its own. */
  void refresh(Pool probe) {
    if (!refreshing) {
      refreshing = true;
      // A pool that was just closed throws, which must not leave the refresh under way for ever.
      succeededFuture(probe)
          .compose(
              open ->
                  READ.list(
                      open,
                      row -> new Worker(row.getInteger(0), row.getString(1), row.getInteger(2))))
          .compose(workers -> probeAll(probe, workers))
          .compose(down -> recoverIfDue(probe, down).map(down))
          .compose(down -> HAS_DEFERRED.one(probe).map(row -> new State(down, row.getBoolean(0))))
          .onSuccess(this::update)
          .onComplete(ended -> refreshing = false);
    }
  }

  private static Future<Boolean> answers(Pool probe, Worker worker) {
    return withLimits(probe, sql -> PROBE.one(sql, worker.host(), worker.port()))
        .map(row -> row.getBoolean(0))
        .recover(
            cause -> cause instanceof PgException ? succeededFuture(false) : failedFuture(cause));
  }

  /**
   * Returns those that are down. They take turns, or the wait for the one connection would time
   * out.
   */
  private static Future<List<Worker>> probeAll(Pool probe, List<Worker> workers) {
    var down = new ArrayList<Worker>();
    Future<?> probed = succeededFuture();
    for (Worker worker : workers) {
      probed =
          probed
              .compose(previous -> answers(probe, worker))
              .onSuccess(
                  up -> {
                    if (!up) {
                      down.add(worker);
                    }
                  });
    }
    return probed.map(all -> List.copyOf(down));
  }

  /**
   * It would hang on a frozen worker, so it waits until all answer. A role that may not do it has
   * to wait for Citus's own recovery.
   */
  private Future<?> recoverIfDue(Pool probe, List<Worker> down) {
    boolean isDue =
        !state.down().isEmpty() || sinceRecovery.elapsed().compareTo(RECOVERY_INTERVAL) > 0;
    if (!down.isEmpty() || !isDue) {
      return succeededFuture();
    }
    sinceRecovery.reset().start();
    return withLimits(probe, sql -> RECOVER.run(sql)).otherwiseEmpty();
  }

  private static <T> Future<T> withLimits(Pool probe, Function<SqlClient, Future<T>> work) {
    return probe.withTransaction(sql -> LIMIT_PROBE.run(sql).compose(limited -> work.apply(sql)));
  }

  private void update(State latest) {
    state = latest;
    if (latest.down().isEmpty()) {
      outage.ended();
    } else {
      outage.began(
          new UnavailableException(Joiner.on(", ").join(latest.down()) + " cannot be reached"));
    }
  }
}

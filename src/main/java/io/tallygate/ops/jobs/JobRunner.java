package io.tallygate.ops.jobs;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.postgres.TwoPhaseCommits;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.sqlclient.Row;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Starts jobs and runs their steps. Jobs are stored in PostgreSQL, so any gateway can show one, or
 * continue where a dead gateway stopped. Confined to one context.
 */
public final class JobRunner {

  private static final SqlStatement READ = SqlStatement.load("ops/jobs/read_job");
  private static final SqlStatement LATEST = SqlStatement.load("ops/jobs/read_latest_jobs");
  private static final SqlStatement FAILED = SqlStatement.load("ops/jobs/count_failed_jobs");
  private static final SqlStatement TAKE = SqlStatement.load("ops/jobs/take_job");
  private static final SqlStatement EXTEND_LEASE = SqlStatement.load("ops/jobs/extend_lease");
  private static final SqlStatement ADVANCE = SqlStatement.load("ops/jobs/advance_job");
  private static final SqlStatement FAIL = SqlStatement.load("ops/jobs/fail_job_step");
  private static final Duration IDLE_DELAY = Duration.ofSeconds(1);

  private static final Duration LEASE_RENEWAL_INTERVAL = Duration.ofSeconds(5);

  private final Vertx vertx;
  private final Database database;
  private final Map<String, JobHandler> handlers;
  private final BackgroundLoop worker;

  public JobRunner(Context context, Database database, List<JobHandler> handlers) {
    this.vertx = context.owner();
    this.database = database;
    this.handlers = Maps.uniqueIndex(handlers, JobHandler::name);
    this.worker = new BackgroundLoop(context, () -> work().otherwise(IDLE_DELAY));
    worker.wake();
  }

  /** {@code startedBy} is the name of the key that asks for it, if one does. */
  public Future<UUID> start(String kind, String argument, @Nullable String startedBy) {
    return database
        .run(newJob(kind, argument, startedBy)::insertUnlessWaiting)
        .onSuccess(id -> wake());
  }

  /** Starts a job, unless some gateway has started one for this occasion, such as a date. */
  public Future<?> startOnce(String kind, String occasion) {
    return database
        .run(client -> newJob(kind, "", null).insertOnce(client, kind + " " + occasion).mapEmpty())
        .onSuccess(ids -> wake());
  }

  private NewJob newJob(String kind, String argument, @Nullable String startedBy) {
    return new NewJob(
        kind, argument, requireNonNull(handlers.get(kind)).progressNames(), startedBy);
  }

  /** Looks for a job at once. Safe from any thread. */
  public void wake() {
    worker.wake();
  }

  public Future<Optional<Job>> find(UUID id) {
    return database.list(READ, JobRunner::job, id).map(all -> all.stream().findAny());
  }

  /** The newest jobs and the oldest running ones, up to the limit of each. */
  public Future<List<Job>> latest(int limit) {
    return database.list(LATEST, JobRunner::job, limit);
  }

  /** How many failed in the last 24 hours, or keep failing. */
  public Future<Long> countFailed() {
    return database.one(FAILED).map(row -> row.getLong(0));
  }

  /** Starts no more steps. A running step either finishes, or is repeated by another gateway. */
  public void stop() {
    worker.stop();
  }

  private Future<Duration> work() {
    // A job covers every worker of Citus, so it waits for them instead of using up its attempts.
    if (!database.workers().allAvailable()) {
      return succeededFuture(IDLE_DELAY);
    }
    Object names = handlers.keySet().toArray(String[]::new);
    return database
        .list(TAKE, JobRunner::job, names)
        .compose(taken -> taken.isEmpty() ? succeededFuture(IDLE_DELAY) : step(taken.get(0)));
  }

  /** A job pauses for as long as its step took, so it uses at most half of one connection. */
  private Future<Duration> step(Job job) {
    var worked = Stopwatch.createStarted();
    long interval = LEASE_RENEWAL_INTERVAL.toMillis();
    long renewal =
        vertx.setPeriodic(interval, timer -> database.run(EXTEND_LEASE, job.id(), job.turn()));
    return database
        .run(client -> TwoPhaseCommits.awaitAll(client).map(job))
        .compose(requireNonNull(handlers.get(job.kind()))::step)
        .andThen(ended -> vertx.cancelTimer(renewal))
        .compose(step -> advance(job, step, worked.elapsed()), failure -> fail(job, failure));
  }

  private Future<Duration> advance(Job job, JobHandler.Step step, Duration delay) {
    var totals = new HashMap<>(job.progress());
    step.progress().forEach((name, more) -> totals.merge(name, more, Long::sum));
    var counters = new JsonObject(Map.copyOf(totals));
    return database
        .run(ADVANCE, job.id(), job.turn(), step.next(), counters, delay.toMillis())
        .map(delay.plusMillis(1));
  }

  private Future<Duration> fail(Job job, Throwable failure) {
    boolean mayFail = requireNonNull(handlers.get(job.kind())).mayFail();
    return database
        .run(FAIL, job.id(), job.turn(), OutageLog.describe(failure), mayFail)
        .map(IDLE_DELAY);
  }

  private static Job job(Row row) {
    var progress = new TreeMap<String, Long>();
    JsonObject counters = row.getJsonObject("progress");
    counters.fieldNames().forEach(name -> progress.put(name, counters.getLong(name)));
    OffsetDateTime ended = row.getOffsetDateTime("ended_at");
    return new Job(
        row.getUUID("id"),
        row.getString("kind"),
        row.getString("argument"),
        row.getString("state"),
        row.getString("position"),
        progress,
        row.getLong("turn"),
        row.getString("error"),
        row.getString("started_by"),
        row.getOffsetDateTime("started_at").toInstant(),
        ended == null ? null : ended.toInstant());
  }
}

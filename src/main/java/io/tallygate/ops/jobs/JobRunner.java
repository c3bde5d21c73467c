package io.tallygate.ops.jobs;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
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
 * Starts jobs and takes their steps. Jobs live in PostgreSQL, so any gateway can show one, and
 * another goes on where a dead one stopped.
 *
 * <p>Confined to one context.
 */
public final class JobRunner {
  private static final SqlStatement START = SqlStatement.load("ops/jobs/start_job");
  private static final SqlStatement READ = SqlStatement.load("ops/jobs/read_job");
  private static final SqlStatement LATEST = SqlStatement.load("ops/jobs/read_latest_jobs");
  private static final SqlStatement FAILED = SqlStatement.load("ops/jobs/count_failed_jobs");
  private static final SqlStatement TAKE = SqlStatement.load("ops/jobs/take_job");
  private static final SqlStatement HOLD = SqlStatement.load("ops/jobs/extend_lease");
  private static final SqlStatement ADVANCE = SqlStatement.load("ops/jobs/advance_job");
  private static final SqlStatement FAIL = SqlStatement.load("ops/jobs/fail_job_step");
  private static final Duration IDLE = Duration.ofSeconds(1);

  private static final Duration HOLD_INTERVAL = Duration.ofSeconds(5);

  private final Vertx vertx;
  private final Database database;
  private final Map<String, JobHandler> kinds;
  private final BackgroundLoop worker;

  public JobRunner(Context context, Database database, List<JobHandler> kinds) {
    this.vertx = context.owner();
    this.database = database;
    this.kinds = Maps.uniqueIndex(kinds, JobHandler::name);
    this.worker = new BackgroundLoop(context, () -> work().otherwise(IDLE));
    worker.wake();
  }

  public Future<UUID> start(String kind, String argument) {
    return insert(kind, argument, null).map(ids -> ids.get(0));
  }

  /** Starts a job, unless some gateway has started one for this occasion. */
  public Future<?> startOnce(String kind, String occasion) {
    return insert(kind, "", kind + " " + occasion);
  }

  private Future<List<UUID>> insert(String kind, String argument, @Nullable String occasion) {
    var zeros = new JsonObject();
    requireNonNull(kinds.get(kind)).figures().forEach(name -> zeros.put(name, 0));
    return database
        .run(client -> START.list(client, row -> row.getUUID(0), kind, argument, occasion, zeros))
        .onSuccess(started -> worker.wake());
  }

  public Future<Optional<Job>> find(UUID id) {
    return database
        .run(client -> READ.list(client, JobRunner::job, id))
        .map(all -> all.stream().findAny());
  }

  /** The newest jobs and the oldest that still run, up to so many of each. */
  public Future<List<Job>> latest(int limit) {
    return database.run(client -> LATEST.list(client, JobRunner::job, limit));
  }

  /** How many failed in the last 24 hours, or keep failing. */
  public Future<Long> countFailed() {
    return database.run(FAILED::one).map(row -> row.getLong(0));
  }

  /** Takes no further step. The one under way is left to end, or to be taken over. */
  public void stop() {
    worker.stop();
  }

  private Future<Duration> work() {
    Object names = kinds.keySet().toArray(String[]::new);
    return database
        .run(client -> TAKE.list(client, JobRunner::job, names))
        .compose(taken -> taken.isEmpty() ? succeededFuture(IDLE) : step(taken.get(0)));
  }

  /** Paced: a job rests as long as it has worked, so it takes at most half of one connection. */
  private Future<Duration> step(Job job) {
    var worked = Stopwatch.createStarted();
    long holding =
        vertx.setPeriodic(
            HOLD_INTERVAL.toMillis(),
            timer -> database.run(client -> HOLD.run(client, job.id(), job.turn())));
    return succeededFuture(job)
        .compose(requireNonNull(kinds.get(job.kind()))::step)
        .andThen(ended -> vertx.cancelTimer(holding))
        .compose(step -> advance(job, step, worked.elapsed()), failure -> fail(job, failure));
  }

  private Future<Duration> advance(Job job, JobHandler.Step step, Duration rest) {
    var totals = new HashMap<>(job.progress());
    step.progress().forEach((name, more) -> totals.merge(name, more, Long::sum));
    var figures = new JsonObject(Map.copyOf(totals));
    return database
        .run(
            client ->
                ADVANCE.run(client, job.id(), job.turn(), step.next(), figures, rest.toMillis()))
        .map(rest.plusMillis(1));
  }

  private Future<Duration> fail(Job job, Throwable failure) {
    boolean mayFail = requireNonNull(kinds.get(job.kind())).mayFail();
    return database
        .run(client -> FAIL.run(client, job.id(), job.turn(), OutageLog.describe(failure), mayFail))
        .map(IDLE);
  }

  private static Job job(Row row) {
    var progress = new TreeMap<String, Long>();
    JsonObject figures = row.getJsonObject("progress");
    figures.fieldNames().forEach(name -> progress.put(name, figures.getLong(name)));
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
        row.getOffsetDateTime("started_at").toInstant(),
        ended == null ? null : ended.toInstant());
  }
}

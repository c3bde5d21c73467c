package io.tallygate.ops.summary;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.features.rankings.Ranking;
import io.tallygate.features.rankings.Rankings;
import io.tallygate.model.Counter;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.summary.DailySummary.Line;
import io.tallygate.ops.summary.DailySummary.Place;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.json.Json;
import io.vertx.sqlclient.Row;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The job that summarises the day in its argument. Each step reads one page of counts. */
public record DailySummaryJob(Database database, TypeRegistry types, Rankings rankings)
    implements JobHandler {
  private static final SqlStatement START = SqlStatement.load("ops/summary/start");
  private static final SqlStatement SUM = SqlStatement.load("ops/summary/sum_counts");
  private static final SqlStatement READ_RESULTS =
      SqlStatement.load("ops/summary/read_reconcile_results");
  private static final SqlStatement INSERT = SqlStatement.load("ops/summary/insert");
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);
  private static final int PAGE = 10_000;
  private static final int HOURS = 24;

  /** Starts a job for each finished daily reconcile. Every gateway tries, and one succeeds. */
  public Future<Duration> startIfDue() {
    return database.run(START).otherwiseEmpty().map(POLL_INTERVAL);
  }

  @Override
  public String name() {
    return "summary";
  }

  @Override
  public List<String> progressNames() {
    return List.of("counted");
  }

  @Override
  public Future<Step> step(Job job) {
    CountScan scan =
        job.position().isEmpty()
            ? CountScan.START
            : Json.decodeValue(job.position(), CountScan.class);
    return database
        .list(SUM, row -> row, scan.target(), scan.counter(), PAGE, CountScan.PLACES)
        .compose(page -> page.isEmpty() ? finish(job.argument(), scan) : advance(scan, page));
  }

  private static Future<Step> advance(CountScan scan, List<Row> page) {
    long counted = page.stream().mapToLong(row -> row.getLong("counted")).sum();
    return succeededFuture(new Step(Json.encode(scan.plus(page)), Map.of("counted", counted)));
  }

  private Future<Step> finish(String day, CountScan scan) {
    return rising()
        .compose(
            rising -> database.one(READ_RESULTS, day).map(row -> summary(day, row, scan, rising)))
        .compose(summary -> database.run(INSERT, day, Json.encode(summary)))
        .map(new Step(null, Map.of()));
  }

  /** Ranks the trending counters one at a time. A ranking that takes too long is left out. */
  private Future<Map<Counter, List<Place>>> rising() {
    var found = new HashMap<Counter, List<Place>>();
    Future<?> ranked = succeededFuture();
    for (Counter counter : types.counters().filter(each -> each.options().trending()).toList()) {
      ranked =
          ranked
              .compose(previous -> rankings.trending(counter, HOURS, ""))
              .onSuccess(ranking -> found.put(counter, best(ranking)))
              .otherwiseEmpty();
    }
    return ranked.map(found);
  }

  private static List<Place> best(Ranking ranking) {
    return ranking.places().stream()
        .limit(CountScan.PLACES)
        .map(place -> new Place(place.id(), place.count()))
        .toList();
  }

  private DailySummary summary(
      String day, Row results, CountScan scan, Map<Counter, List<Place>> rising) {
    String stored = results.getString("previous");
    DailySummary previous = stored == null ? null : Json.decodeValue(stored, DailySummary.class);
    List<Line> lines =
        types.counters().map(each -> line(each, scan, previous, rising.get(each))).toList();
    return new DailySummary(
        day,
        new DailySummary.Reconcile(
            results.getString("state"), results.getLong("checked"), results.getLong("repaired")),
        new DailySummary.DeadLetters(results.getLong("letters"), results.getLong("recent_letters")),
        lines);
  }

  private static Line line(
      Counter counter,
      CountScan scan,
      @Nullable DailySummary previous,
      @Nullable List<Place> rising) {
    CountScan.Sum sum = scan.sums().getOrDefault(counter.id(), CountScan.Sum.ZERO);
    BigInteger before = previous == null ? null : previous.totalOf(counter);
    BigInteger change = before == null ? null : sum.total().subtract(before);
    return new Line(
        counter.type(), counter.name(), sum.total(), change, sum.targets(), sum.top(), rising);
  }
}

package io.tallygate.ops.summary;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.features.trending.RankingCache;
import io.tallygate.model.Counter;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.summary.Summary.Line;
import io.tallygate.ops.summary.Summary.Place;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.json.Json;
import io.vertx.sqlclient.Row;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the summary of the day in its argument. No step reads more than one page of counts. */
public final class SummaryJob implements JobHandler {
  private static final SqlStatement START = SqlStatement.load("ops/summary/start");
  private static final SqlStatement SUM = SqlStatement.load("ops/summary/sum_counts");
  private static final SqlStatement FACTS = SqlStatement.load("ops/summary/read_reconcile_results");
  private static final SqlStatement KEEP = SqlStatement.load("ops/summary/insert");
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);
  private static final int PAGE = 10_000;
  private static final int HOURS = 24;

  private final Database database;
  private final TypeRegistry types;
  private final RankingCache rankings;

  public SummaryJob(Database database, TypeRegistry types, RankingCache rankings) {
    this.database = database;
    this.types = types;
    this.rankings = rankings;
  }

  /** A routine's step. Every gateway tries, and PostgreSQL lets the first one through. */
  public Future<Duration> startIfDue() {
    return database.run(START::run).otherwiseEmpty().map(LOOK_INTERVAL);
  }

  @Override
  public String name() {
    return "summary";
  }

  @Override
  public List<String> figures() {
    return List.of("counted");
  }

  @Override
  public Future<Step> step(Job job) {
    CountScan scan =
        job.position().isEmpty()
            ? CountScan.START
            : Json.decodeValue(job.position(), CountScan.class);
    return database
        .run(
            client ->
                SUM.list(
                    client,
                    Function.identity(),
                    scan.target(),
                    scan.counter(),
                    PAGE,
                    CountScan.PLACES))
        .compose(page -> page.isEmpty() ? finish(job.argument(), scan) : advance(scan, page));
  }

  private static Future<Step> advance(CountScan scan, List<Row> page) {
    long counted = page.stream().mapToLong(row -> row.getLong("counted")).sum();
    return succeededFuture(new Step(Json.encode(scan.plus(page)), Map.of("counted", counted)));
  }

  private Future<Step> finish(String day, CountScan scan) {
    return rising()
        .compose(
            rising ->
                database
                    .run(client -> FACTS.one(client, day))
                    .map(facts -> summary(day, facts, scan, rising)))
        .compose(summary -> database.run(client -> KEEP.run(client, day, Json.encode(summary))))
        .map(new Step(null, Map.of()));
  }

  /** One counter after another. A ranking that takes too long is left out. */
  private Future<Map<Counter, List<Place>>> rising() {
    var found = new HashMap<Counter, List<Place>>();
    Future<?> ranked = succeededFuture();
    for (Counter counter : types.counters().filter(each -> each.options().trending()).toList()) {
      ranked =
          ranked
              .compose(previous -> rankings.of(counter, HOURS))
              .onSuccess(ranking -> found.put(counter, best(ranking)))
              .otherwiseEmpty();
    }
    return ranked.map(found);
  }

  private static List<Place> best(RankingCache.Ranking ranking) {
    return ranking.places().stream()
        .limit(CountScan.PLACES)
        .map(place -> new Place(place.id(), place.gain()))
        .toList();
  }

  private Summary summary(String day, Row facts, CountScan scan, Map<Counter, List<Place>> rising) {
    String kept = facts.getString("previous");
    Summary previous = kept == null ? null : Json.decodeValue(kept, Summary.class);
    var lines = new ArrayList<Line>();
    for (TargetType type : types.all()) {
      for (Counter counter : type.counters()) {
        lines.add(line(type, counter, scan, previous, rising.get(counter)));
      }
    }
    return new Summary(
        day,
        new Summary.Reconcile(
            facts.getString("state"), facts.getLong("checked"), facts.getLong("repaired")),
        new Summary.Letters(facts.getLong("letters"), facts.getLong("recent_letters")),
        lines);
  }

  private static Line line(
      TargetType type,
      Counter counter,
      CountScan scan,
      @Nullable Summary previous,
      @Nullable List<Place> rising) {
    CountScan.Sum sum = scan.sums().getOrDefault(counter.id(), CountScan.Sum.ZERO);
    BigInteger before = previous == null ? null : previous.totalOf(type.name(), counter.name());
    BigInteger change = before == null ? null : sum.total().subtract(before);
    return new Line(
        type.name(), counter.name(), sum.total(), change, sum.targets(), sum.top(), rising);
  }
}

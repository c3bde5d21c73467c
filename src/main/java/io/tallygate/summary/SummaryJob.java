package io.tallygate.summary;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Counter;
import io.tallygate.model.Model;
import io.tallygate.model.TargetType;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.summary.Summary.Line;
import io.tallygate.summary.Summary.Place;
import io.tallygate.trending.Rankings;
import io.tallygate.upkeep.Job;
import io.tallygate.upkeep.JobKind;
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
public final class SummaryJob implements JobKind {
  private static final Statement START = Statement.load("summary/start");
  private static final Statement SUM = Statement.load("summary/sum_counts");
  private static final Statement FACTS = Statement.load("summary/read_facts");
  private static final Statement KEEP = Statement.load("summary/keep");
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);
  private static final int PAGE = 10_000;
  private static final int HOURS = 24;

  private final Database database;
  private final Model model;
  private final Rankings rankings;

  public SummaryJob(Database database, Model model, Rankings rankings) {
    this.database = database;
    this.model = model;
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
    Scan scan =
        job.position().isEmpty() ? Scan.START : Json.decodeValue(job.position(), Scan.class);
    return database
        .run(
            client ->
                SUM.list(
                    client, Function.identity(), scan.target(), scan.counter(), PAGE, Scan.PLACES))
        .compose(page -> page.isEmpty() ? finish(job.argument(), scan) : advance(scan, page));
  }

  private static Future<Step> advance(Scan scan, List<Row> page) {
    long counted = page.stream().mapToLong(row -> row.getLong("counted")).sum();
    return succeededFuture(new Step(Json.encode(scan.plus(page)), Map.of("counted", counted)));
  }

  private Future<Step> finish(String day, Scan scan) {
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
    for (Counter counter : model.counters().filter(each -> each.options().trending()).toList()) {
      ranked =
          ranked
              .compose(previous -> rankings.of(counter, HOURS))
              .onSuccess(ranking -> found.put(counter, best(ranking)))
              .otherwiseEmpty();
    }
    return ranked.map(found);
  }

  private static List<Place> best(Rankings.Ranking ranking) {
    return ranking.places().stream()
        .limit(Scan.PLACES)
        .map(place -> new Place(place.id(), place.gain()))
        .toList();
  }

  private Summary summary(String day, Row facts, Scan scan, Map<Counter, List<Place>> rising) {
    String kept = facts.getString("previous");
    Summary previous = kept == null ? null : Json.decodeValue(kept, Summary.class);
    var lines = new ArrayList<Line>();
    for (TargetType type : model.types()) {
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
      Scan scan,
      @Nullable Summary previous,
      @Nullable List<Place> rising) {
    Scan.Sum sum = scan.sums().getOrDefault(counter.id(), Scan.Sum.ZERO);
    BigInteger before = previous == null ? null : previous.totalOf(type.name(), counter.name());
    BigInteger change = before == null ? null : sum.total().subtract(before);
    return new Line(
        type.name(), counter.name(), sum.total(), change, sum.targets(), sum.top(), rising);
  }
}

package io.tallygate.bench;

import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.features.rankings.Ranking;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;

/**
 * Measures the top list of many posts, beside that of a hundredth of them. Each side has a gateway
 * and stores of its own. A gateway answers from its cache, whatever the size, so this also times
 * the statement that refreshes that cache.
 */
final class TopCase implements AutoCloseable {
  static final String READ_TOP = "/sql/features/rankings/read_top.sql";

  private static final String CONFIG = "types: { post: { view: { kind: tally, top: %s } } }";
  private static final String PATH = "/v1/top/post/view?limit=50";
  private static final int FEW = 10_000;
  private static final String SEED =
      """
      INSERT INTO count_rows (target, counter, type, value)
      SELECT n::text COLLATE "C", (SELECT id FROM counters WHERE name = 'view'), :type, :targets / n
      FROM generate_series(1, :targets) AS n ORDER BY 1;
      VACUUM (ANALYZE) count_rows;
      """;
  private static final String IS_FILLED =
      """
      SELECT count(*) WHERE EXISTS (SELECT FROM tallygate.jobs WHERE kind = 'backfill' AND state <> 'running')
        AND NOT EXISTS (SELECT FROM tallygate.stale_entries)
      """;
  private static final String BACKFILL_MILLIS =
      """
      SELECT (extract(epoch FROM ended_at - started_at) * 1000)::bigint FROM tallygate.jobs
      WHERE kind = 'backfill'
      """;
  private static final String BEST =
      """
      SELECT target || ' ' || value FROM tallygate.count_rows JOIN tallygate.target_rows USING (target, type)
      WHERE ? = ANY (array_prepend('', tags)) ORDER BY value DESC, target LIMIT 50
      """;
  private static final Duration TIMEOUT = Duration.ofMinutes(15);

  /** Each poll opens a connection, which must not take the CPU from the work that it times. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

  private final CaseRunner runner;
  private final MeasuredGateway tallygate;
  private final Sql sql;
  private final int targets;

  private TopCase(CaseRunner runner, int targets) {
    var views = new Workload(RequestTemplate.VIEW, targets, 0);
    this.runner = runner;
    this.targets = targets;
    this.tallygate =
        MeasuredGateway.start(runner, views, CONFIG.formatted(false), RedisNodes.single());
    this.sql = tallygate.postgres().sql();
  }

  static void measure(CaseRunner runner) {
    try (var few = new TopCase(runner, FEW);
        var many = new TopCase(runner, Math.max(FEW, runner.scaled(1_000_000)))) {
      List.of(few, many).forEach(TopCase::fill);
      for (String tag : List.of("", Tags.COMMON)) {
        String which = tag.isEmpty() ? "all posts" : "a tag that a tenth of the posts have";
        List.of(few, many).forEach(each -> each.checkList(tag));
        runner.note("answers, for %s:", which);
        ThroughputCases.compare(runner, few.answers(tag), many.answers(tag));
        runner.note("uncached reads, one at a time, for %s:", which);
        runner.compare(few.reads(tag), many.reads(tag));
      }
    }
  }

  /** Views follow the backfill, so that the index has the dead rows of a list that is in use. */
  private void fill() {
    tallygate.seed(SEED + Tags.SEED, "targets=" + targets);
    tallygate.restartWith(CONFIG.formatted(true));
    awaitFilled();
    ExpectedTotal.exactly(targets)
        .check(sql.number("SELECT count(*) FROM tallygate.top_rows WHERE tag = ''"));
    runner.note("the backfill of %,d posts: %.1f s", targets, sql.number(BACKFILL_MILLIS) / 1e3);
    // Otherwise the server would catch up on this during a timed run.
    sql.run("VACUUM (ANALYZE) tallygate.top_rows");
    sql.run("CHECKPOINT");
    tallygate.run(runner.warmUp());
    awaitFilled();
  }

  private void awaitFilled() {
    Awaitility.await("the top lists are filled")
        .atMost(TIMEOUT)
        .pollInterval(POLL_INTERVAL)
        .until(() -> sql.number(IS_FILLED) == 1);
  }

  private void checkList(String tag) {
    Reply reply = tallygate.client().call("GET", PATH + Tags.parameter(tag));
    var shown =
        reply.items().stream().map(item -> item.getString("id") + " " + item.getLong("count"));
    if (!shown.toList().equals(sql.column(BEST, tag))) {
      throw new BenchException("The top list differs from the stored counts: " + reply.text());
    }
  }

  private Contender answers(String tag) {
    String path = PATH + Tags.parameter(tag);
    return new Contender(
        Report.number(targets), length -> tallygate.request(runner.wrk(), "GET", path, length));
  }

  private Contender reads(String tag) {
    long counter = sql.number("SELECT id FROM tallygate.counters WHERE name = 'view'");
    return new Contender(
        Report.number(targets), length -> tallygate.time(() -> read(counter, tag, length)));
  }

  private ResponseStats read(long counter, String tag, Duration length) {
    var micros = new ArrayList<Long>();
    try (var session = new StoreSession(sql)) {
      long end = System.nanoTime() + length.toNanos();
      for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
        if (session.execute(READ_TOP, counter, tag, Ranking.MAX_PLACES).contains("{}")) {
          throw new BenchException("An uncached read found no posts");
        }
        micros.add((System.nanoTime() - start) / 1000);
      }
    }
    return ResponseStats.of(micros, 0);
  }

  @Override
  public void close() {
    tallygate.close();
  }
}

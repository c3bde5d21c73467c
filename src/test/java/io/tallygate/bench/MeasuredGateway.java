package io.tallygate.bench;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.TargetType;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Server;
import io.tallygate.testing.TestCitus;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.TestStore;
import io.tallygate.testing.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A gateway under load, with a Redis and a PostgreSQL of its own. */
final class MeasuredGateway implements AutoCloseable {
  static final List<String> POSTGRES_SETTINGS =
      List.of("fsync=on", "shared_buffers=1GB", "max_wal_size=4GB");

  private static final Duration TIMEOUT = Duration.ofMinutes(3);
  private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

  static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote, write: users }
          dislike: { kind: reaction, group: vote }
          collect: { kind: reaction }
          view:    { kind: tally, write: users }
      http: { idleTimeout: 1h, maxConnections: 200000 }
      """;

  static final int POST = TargetType.of("post", List.of()).id();
  static final String REACTION_BYTES = "SELECT pg_total_relation_size('tallygate.reaction_rows')";

  private final IdleConnections idle = new IdleConnections();
  private final TestPostgres postgres;
  private final List<TestPostgres> workers;
  private final RedisNodes redis;
  private final GatewayProcess gateway;
  private final Client client;
  private final Workload workload;
  private final CaseRunner runner;
  private final Map<String, ExpectedTotal> expectedByCounter =
      new HashMap<>(Map.of("like", ExpectedTotal.exactly(0), "view", ExpectedTotal.exactly(0)));

  private MeasuredGateway(
      CaseRunner runner, Workload workload, RedisNodes redis, int citusWorkers) {
    String[] settings = POSTGRES_SETTINGS.toArray(String[]::new);
    TestCitus citus = citusWorkers > 0 ? TestCitus.start(citusWorkers, settings) : null;
    this.postgres = citus == null ? TestPostgres.start(settings) : citus.coordinator();
    this.workers = citus == null ? List.of() : citus.workers();
    this.workload = workload;
    this.runner = runner;
    this.redis = redis;
    gateway = GatewayProcess.of(postgres.url(), redis.url());
    client = gateway.client();
  }

  static MeasuredGateway start(CaseRunner runner, Workload workload) {
    return start(runner, workload, CONFIG, RedisNodes.single());
  }

  static MeasuredGateway start(
      CaseRunner runner, Workload workload, String config, RedisNodes redis) {
    return start(new MeasuredGateway(runner, workload, redis, 0), config);
  }

  /** With no workers, it is plain PostgreSQL. */
  static MeasuredGateway startOnCitus(CaseRunner runner, Workload workload, int workers) {
    return start(new MeasuredGateway(runner, workload, RedisNodes.single(), workers), CONFIG);
  }

  private static MeasuredGateway start(MeasuredGateway tallygate, String config) {
    CaseRunner runner = tallygate.runner;
    Workload workload = tallygate.workload;
    tallygate.gateway.config(config).jvm(runner.gatewayJvm()).start();
    if (workload.skewed()) {
      tallygate.seedSkewed(runner.scaled(workload.earlierLikes()), workload.targets());
    } else if (workload.earlierLikes() > 0) {
      tallygate.seed(runner.scaled(workload.earlierLikes()), workload.targets(), 0);
    }
    tallygate.awaitRedis();
    return tallygate;
  }

  /**
   * Returns a reaction counter of posts, which knows the numeric ids that PostgreSQL stores it
   * under.
   */
  static Counter reaction(String name, String group) {
    return Counter.of("post", name, CounterKind.REACTION, group, TestStore.LIKE.options());
  }

  Client client() {
    return client;
  }

  int port() {
    return gateway.port();
  }

  TestPostgres postgres() {
    return postgres;
  }

  RedisNodes redis() {
    return redis;
  }

  /** Stores likes in bulk before any load, as {@code seed-likes.sql} describes. */
  void seed(int likes, int targets, int collected) {
    runSeed(
        ScriptResources.read("seed-likes.sql"),
        "likes=" + likes,
        "targets=" + targets,
        "collected=" + collected);
    expectedByCounter.put("like", ExpectedTotal.exactly(likes + collected));
    checkTotals();
  }

  private void seedSkewed(int most, int targets) {
    seed(ScriptResources.read("seed-skewed-likes.sql"), "most=" + most, "targets=" + targets);
  }

  /**
   * Runs a psql script before any load, and expects the totals that it leaves. It also gets the
   * variables {@code counter}, {@code type} and {@code group}, for the likes of posts.
   */
  void seed(String script, String... variables) {
    runSeed(script, variables);
    expectedByCounter.replaceAll((counter, old) -> ExpectedTotal.exactly(storedTotal(counter)));
  }

  private void runSeed(String script, String... variables) {
    var like = reaction("like", "vote");
    var ids = Stream.of("counter=" + like.id(), "type=" + POST, "group=" + like.groupId());
    var settings = Stream.concat(ids, Stream.of(variables)).map(variable -> "--set=" + variable);
    var file = "--file=" + StoreTools.file(script);
    var rest = Stream.of("--no-psqlrc", "--set=ON_ERROR_STOP=1", file, postgres.url());
    whileStopped(
        () -> StoreTools.run("psql", Stream.concat(settings, rest).toArray(String[]::new)));
  }

  void whileStopped(Runnable work) {
    gateway.terminate();
    work.run();
    gateway.start();
    awaitRedis();
  }

  void restartWith(String config) {
    whileStopped(() -> gateway.config(config));
  }

  /** Forces a full collection, and returns the size of the objects that survive it. */
  long liveHeapBytes() {
    checkAlive();
    var jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    var pid = "" + gateway.process().orElseThrow().pid();
    var result = ChildProcess.run(new ProcessBuilder(jcmd, pid, "GC.class_histogram"), TIMEOUT);
    var total = HISTOGRAM_TOTAL.matcher(result.out());
    if (!total.find()) {
      throw new BenchException("jcmd failed: " + result.err() + result.out());
    }
    return Long.parseLong(total.group(1));
  }

  TimedRun run(Duration length) {
    return run(length, runner.wrk());
  }

  TimedRun run(Duration length, LoadGenerator generator) {
    var lines = Lists.transform(workload.cycle(), RequestTemplate::line);
    return measure(() -> generator.send(gateway.url(), lines, workload.targets(), length));
  }

  /** Times the workload's traffic until all of it is in PostgreSQL, then checks what is stored. */
  TimedRun measure(Supplier<ResponseStats> load) {
    var run = time(load);
    expectedByCounter.replaceAll(
        (counter, total) ->
            total.after(run.answers(), runner.wrk().connections(), workload.gain(counter)));
    checkTotals();
    return run;
  }

  /** Times requests that are not the workload's. The caller checks their effect. */
  TimedRun request(LoadGenerator generator, String method, String path, Duration length) {
    return time(() -> generator.send(gateway.url(), List.of(method + " " + path), 1, length));
  }

  void checkAlive() {
    if (gateway.process().isEmpty()) {
      throw new BenchException("The gateway died:\n" + gateway.log());
    }
  }

  /** Kills Redis just before the run, so that the time to notice is part of it. */
  TimedRun runWithRedisDead(Duration length) {
    redis.first().kill();
    var run = run(length);
    redis.first().restartEmpty();
    awaitRedis();
    return run;
  }

  /** Lets the gateway exit by itself, so that a profiler in its JVM can write its file. */
  @Override
  public void close() {
    try (postgres;
        redis;
        gateway;
        idle) {
      gateway.terminate();
    } finally {
      workers.forEach(TestPostgres::close);
    }
  }

  /** Times any load. The caller checks its effect. */
  TimedRun time(Supplier<ResponseStats> load) {
    idle.open(gateway.port(), runner.idleConnections());
    var servers =
        ImmutableList.<Server>builder()
            .add(gateway)
            .addAll(redis.all())
            .add(postgres)
            .addAll(workers);
    var run = TimedRun.measure(servers.build(), () -> drained(load.get()));
    idle.checkStillOpen();
    return run;
  }

  private ResponseStats drained(ResponseStats answers) {
    checkAlive();
    client.awaitDrained(TIMEOUT);
    return answers;
  }

  long backlog() {
    return client.status().body().getLong("backlog");
  }

  long storedLikes() {
    return storedTotal("like");
  }

  private void checkTotals() {
    expectedByCounter.forEach((counter, expected) -> expected.check(storedTotal(counter)));
  }

  private long storedTotal(String counter) {
    var query = "SELECT coalesce(sum(value), 0) FROM tallygate.counts WHERE counter = ?";
    return postgres.sql().number(query, counter);
  }

  private void awaitRedis() {
    Waiting.until(
        "the gateway uses Redis",
        TIMEOUT,
        () -> "up".equals(client.status().body().getString("redis")));
  }
}

package io.tallygate.bench;

import static io.tallygate.app.dev.Loopback.HOST;

import io.tallygate.app.dev.Loopback;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.Server;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The baseline: Webdis, an HTTP gateway to Redis written in C, with a Redis of its own. It makes
 * one script call per request, checks no credentials, and stores nothing on disk.
 */
final class Webdis implements Server {
  private static final Duration START_TIMEOUT = Duration.ofSeconds(20);
  private static final Pattern CLEAN_CALLS =
      Pattern.compile("cmdstat_evalsha:calls=(\\d+),.*rejected_calls=0,failed_calls=0");

  private final int port = Loopback.freePort();
  private final TestRedis redis = TestRedis.start();
  private final Workload workload;
  private final Wrk wrk;
  private final Process process;
  private final List<String> lines;

  private Webdis(Workload workload, Wrk wrk, int threads) {
    this.workload = workload;
    this.wrk = wrk;
    lines = workload.cycle().stream().map(this::loadScript).toList();
    process = launch(writeSettings(threads));
  }

  /** Returns the request line that calls the script. */
  private String loadScript(RequestTemplate request) {
    var sha = redis.command("SCRIPT", "LOAD", ScriptResources.read(request.webdisScript()));
    return "GET /EVALSHA/" + sha + "/0/" + request.webdisArguments();
  }

  static Webdis start(CaseRunner runner, Workload workload) {
    var webdis = new Webdis(workload, runner.wrk(), runner.webdisThreads());
    var client = new Client(webdis.port, webdis.port, null, null);
    Waiting.until(
        "Webdis answers", START_TIMEOUT, () -> client.call("GET", "/PING").status() == 200);
    var seed =
        ScriptResources.read(workload.skewed() ? "webdis-seed-skewed.lua" : "webdis-seed.lua");
    webdis.redis.command(
        "EVAL", seed, 0, runner.scaled(workload.earlierLikes()), workload.targets());
    return webdis;
  }

  TimedRun run(Duration length) {
    return run(length, wrk);
  }

  TimedRun run(Duration length, LoadGenerator generator) {
    redis.command("CONFIG", "RESETSTAT");
    var run =
        TimedRun.measure(
            List.of(this, redis), () -> generator.send(url(), lines, workload.targets(), length));
    checkScriptRan(run.answers().confirmed());
    return run;
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url() {
    return "http://" + HOST + ":" + port;
  }

  @Override
  public Optional<ProcessHandle> process() {
    return Optional.of(process.toHandle()).filter(ProcessHandle::isAlive);
  }

  @Override
  public void close() {
    try (redis) {
      kill();
    }
  }

  /** Webdis answers 200 even when the script fails, so only Redis can tell. */
  private void checkScriptRan(long confirmed) {
    var statistics = redis.command("INFO", "commandstats");
    var calls = CLEAN_CALLS.matcher(statistics);
    if (!calls.find() || Long.parseLong(calls.group(1)) < confirmed) {
      throw new BenchException("Webdis confirmed " + confirmed + " calls, but:\n" + statistics);
    }
  }

  private String writeSettings(int threads) {
    var folder = Cleanup.temporaryFolder();
    var settings =
        new JsonObject()
            .put("http_host", HOST)
            .put("http_port", port)
            .put("redis_host", HOST)
            .put("redis_port", redis.port())
            .put("threads", threads)
            .put("daemonize", false)
            .put("verbosity", 0)
            .put("logfile", folder.resolve("webdis.log").toString());
    return StoreTools.file(settings.encode());
  }

  private static Process launch(String settings) {
    var program = Programs.find("webdis").orElseThrow(() -> new BenchException("Found no webdis"));
    var command = new ProcessBuilder(program.toString(), settings);
    return ChildProcess.start(command.redirectErrorStream(true).redirectOutput(Redirect.DISCARD));
  }
}

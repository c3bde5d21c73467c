package io.tallygate.bench;

import java.time.Duration;
import java.util.function.Function;

/** An app's traffic as phones send it: with tokens and rate limits, to posts of every size. */
final class AppOfUsersCases {
  private AppOfUsersCases() {}

  static void besideWebdis(CaseRunner runner) {
    var tokens = UserTokens.create();
    var wrk = runner.wrk().as(tokens);
    try (var tallygate = start(runner, tokens);
        var webdis = Webdis.start(runner, Workload.APP_OF_USERS)) {
      var ours = new Contender("Tallygate", length -> tallygate.run(length, wrk));
      webdis.run(Duration.ofSeconds(1));
      runner.warmUp(ours);
      runner.compare(new Contender("Webdis", webdis::run), ours);
    }
  }

  /** Each round empties Redis, and then times two runs in a row. No request may fail. */
  static void afterRedisIsEmptied(CaseRunner runner) {
    var tokens = UserTokens.create();
    var wrk = runner.wrk().as(tokens);
    try (var tallygate = start(runner, tokens)) {
      Function<Duration, TimedRun> load = length -> tallygate.run(length, wrk);
      Function<Duration, TimedRun> afterWarmUp =
          length -> {
            tallygate.run(runner.warmUp(), wrk);
            return load.apply(length);
          };
      Function<Duration, TimedRun> afterFlush =
          length -> {
            tallygate.redis().first().command("FLUSHALL");
            return load.apply(length);
          };
      runner.warmUp(new Contender("Warm", load));
      runner.compare(
          new Contender("Warm", afterWarmUp),
          new Contender("First run", afterFlush),
          new Contender("Second run", load));
    }
  }

  private static MeasuredGateway start(CaseRunner runner, UserTokens tokens) {
    var config = MeasuredGateway.CONFIG + tokens.settings();
    return MeasuredGateway.start(runner, Workload.APP_OF_USERS, config, RedisNodes.single());
  }
}

package io.tallygate.bench;

import java.time.Duration;
import java.util.function.Consumer;

/** The cases whose result is the ratio of two rates. */
final class ThroughputCases {
  private static final int BATCH_CONNECTIONS = 16;

  private ThroughputCases() {}

  static Consumer<CaseRunner> besideWebdis(Workload workload) {
    return runner -> {
      try (var tallygate = MeasuredGateway.start(runner, workload);
          var webdis = Webdis.start(runner, workload)) {
        var ours = new Contender("Tallygate", tallygate::run);
        webdis.run(Duration.ofSeconds(1));
        runner.warmUp(ours);
        runner.compare(new Contender("Webdis", webdis::run), ours);
      }
    };
  }

  static void withRedisDead(CaseRunner runner) {
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT)) {
      compare(
          runner,
          new Contender("Tallygate", tallygate::run),
          new Contender("Redis dead", tallygate::runWithRedisDead, true));
    }
  }

  static void withTokens(CaseRunner runner) {
    var userTokens = UserTokens.create();
    var workload = new Workload(RequestTemplate.TOKEN_USER_LIKE, 1, 0);
    var config = MeasuredGateway.CONFIG + userTokens.settings();
    try (var tallygate = MeasuredGateway.start(runner, workload, config, RedisNodes.single())) {
      compare(
          runner,
          new Contender("Service key", tallygate::run),
          new Contender("Tokens", length -> tallygate.run(length, runner.wrk().as(userTokens))));
    }
  }

  /** Both rates count likes, not requests or transactions. */
  static void inBatches(CaseRunner runner) {
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT)) {
      var sender = new LikeSender(tallygate.client());
      var statements = new StoreStatements(tallygate.postgres());
      var batches =
          new Contender(
              "Tallygate",
              length -> tallygate.measure(() -> sender.sendBatches(BATCH_CONNECTIONS, length)));
      runner.warmUp(batches);
      runner.compare(new Contender("pgbench", statements::run), batches);
    }
  }

  static void compare(CaseRunner runner, Contender baseline, Contender subject) {
    runner.warmUp(baseline, subject);
    runner.compare(baseline, subject);
  }
}

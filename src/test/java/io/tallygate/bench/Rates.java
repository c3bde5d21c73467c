package io.tallygate.bench;

import java.time.Duration;
import java.util.function.Consumer;

/** The cases that are one ratio of two rates. */
final class Rates {
  private static final int BATCH_CONNECTIONS = 16;

  private Rates() {}

  static Consumer<Rig> besideWebdis(Workload workload) {
    return rig -> {
      try (var tallygate = Tallygate.start(rig, workload);
          var webdis = Webdis.start(rig, workload)) {
        var ours = new Contender("Tallygate", tallygate::run);
        webdis.run(Duration.ofSeconds(1));
        rig.warmUp(ours);
        rig.compare(new Contender("Webdis", webdis::run), ours);
      }
    };
  }

  static void withRedisDead(Rig rig) {
    try (var tallygate = Tallygate.start(rig, Workload.HOT)) {
      compare(
          rig,
          new Contender("Tallygate", tallygate::run),
          new Contender("Redis dead", tallygate::runWithRedisDead, true));
    }
  }

  static void withTokens(Rig rig) {
    var members = Members.create();
    var workload = new Workload(Request.MEMBERS_LIKE, 1, 0);
    var config = Tallygate.CONFIG + members.settings();
    try (var tallygate = Tallygate.start(rig, workload, config, RedisNodes.single())) {
      compare(
          rig,
          new Contender("Service key", tallygate::run),
          new Contender("Tokens", length -> tallygate.run(length, rig.wrk().as(members))));
    }
  }

  /** Both rates are of likes, and not of requests or transactions. */
  static void inBatches(Rig rig) {
    try (var tallygate = Tallygate.start(rig, Workload.HOT)) {
      var crowd = new Crowd(tallygate.client());
      var statements = new StoreStatements(tallygate.postgres());
      var batches =
          new Contender(
              "Tallygate",
              length -> tallygate.measure(() -> crowd.sendBatches(BATCH_CONNECTIONS, length)));
      rig.warmUp(batches);
      rig.compare(new Contender("pgbench", statements::run), batches);
    }
  }

  private static void compare(Rig rig, Contender baseline, Contender subject) {
    rig.warmUp(baseline, subject);
    rig.compare(baseline, subject);
  }
}

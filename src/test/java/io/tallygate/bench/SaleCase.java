package io.tallygate.bench;

import io.vertx.core.json.JsonObject;
import java.time.Duration;

/** A flash sale: reservations of one item while it has stock, and of one that is sold out. */
final class SaleCase {
  private static final String CONFIG = "types: { item: { stock: { kind: exact } } }";
  private static final String PLENTY = "/v1/targets/item/plenty/counters/stock";
  private static final String SOLD_OUT = "/v1/targets/item/sold-out/counters/stock";
  private static final String TABLES =
      """
      CREATE TABLE stock (item integer PRIMARY KEY, held bigint CHECK (held <= 1000000000));
      CREATE TABLE holds (id bigserial PRIMARY KEY, item integer, expires_at timestamptz);
      INSERT INTO stock VALUES (1, 0)
      """;
  private static final String RESERVE =
      """
      UPDATE stock SET held = held + 1 WHERE item = 1;
      INSERT INTO holds (item, expires_at) VALUES (1, now() + interval '10 minutes');
      """;

  private final MeasuredGateway tallygate;
  private final Wrk wrk;
  private ExpectedTotal expected = ExpectedTotal.exactly(0);

  private SaleCase(MeasuredGateway tallygate, Wrk wrk) {
    this.tallygate = tallygate;
    this.wrk = wrk;
    tallygate.client().call("PUT", PLENTY, JsonObject.of("total", 1_000_000_000));
    tallygate.client().call("PUT", SOLD_OUT, JsonObject.of("total", 1));
    tallygate.client().call("PUT", SOLD_OUT + "/reservations/last");
  }

  static void measure(CaseRunner runner) {
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT, CONFIG, RedisNodes.single())) {
      var postgres = tallygate.postgres();
      postgres.sql().run(TABLES);
      var pgbench =
          new Pgbench(postgres, RESERVE, runner.wrk().connections(), 1, "SELECT held FROM stock");
      var sale = new SaleCase(tallygate, runner.wrk());
      var granted = new Contender("Granted", sale::grant);
      var refused = new Contender("Sold out", sale::refuse);
      runner.warmUp(granted, refused);
      runner.compare(new Contender("pgbench", pgbench::run), granted, refused);
    }
  }

  private TimedRun grant(Duration length) {
    var run = tallygate.request(wrk, "PUT", PLENTY + "/reservations/{user}", length);
    expected = expected.after(run.answers(), wrk.connections(), new ExpectedTotal.Gain(1, 1));
    expected.check(held(PLENTY));
    return run;
  }

  private TimedRun refuse(Duration length) {
    var run =
        tallygate.request(wrk.expecting(409), "PUT", SOLD_OUT + "/reservations/{user}", length);
    ExpectedTotal.exactly(1).check(held(SOLD_OUT));
    return run;
  }

  private long held(String counter) {
    return tallygate.client().call("GET", counter).body().getLong("held");
  }
}

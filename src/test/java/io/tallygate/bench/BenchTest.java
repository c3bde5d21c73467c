package io.tallygate.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.bench.Comparison.Round;
import io.tallygate.bench.Wrk.ResponseStats;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchTest {
  private final ResponseStats answers = new ResponseStats(1000, 5, 0, 0);

  @Test
  void lostOrDoubledWritesFailTheCheck() {
    var expected = ExpectedTotal.exactly(50).after(answers, 100, Workload.HOT.gain("like"));

    assertThatCode(() -> List.of(1050L, 1155L).forEach(expected::check)).doesNotThrowAnyException();
    assertThatThrownBy(() -> expected.check(1049)).isInstanceOf(BenchException.class);
    assertThatThrownBy(() -> expected.check(1156)).isInstanceOf(BenchException.class);
  }

  @Test
  void aMixExpectsEachCountersShare() {
    var many = new ResponseStats(100_000, 0, 0, 0);
    var none = ExpectedTotal.exactly(0);

    assertThat(none.after(many, 100, Workload.APP.gain("like")))
        .isEqualTo(new ExpectedTotal(9_900, 10_100));
    assertThat(none.after(many, 100, Workload.APP.gain("view")))
        .isEqualTo(new ExpectedTotal(29_900, 30_100));
  }

  @Test
  void readsMayChangeNothing() {
    var before = ExpectedTotal.exactly(50);

    assertThat(before.after(answers, 100, new Workload(RequestTemplate.FEED, 1, 0).gain("like")))
        .isEqualTo(before);
  }

  @Test
  void reportShowsTheMedianRoundAndTheFailuresOfAll() {
    var rounds = List.of(round(4000, 0), round(1000, 7), round(2000, 0));

    var rows = Report.rows(BenchCase.LIKE_HOT, new Comparison("Tallygate", "Webdis", rounds));

    assertThat(rows)
        .isEqualToNormalizingWhitespace(
            """
            like-hot Tallygate 1,000 1.50 9.00 7 500.0 50.0 - 0.50 (0.25, 1.00)
                     Webdis    2,000 1.50 9.00 0 250.0 25.0 -
            """);
  }

  @Test
  void aProbeMustArriveOnEveryStreamThatWatchesIt() {
    var probe = new Probe("probe-1");
    var first = probe.watch();
    var second = probe.watch();
    probe.acknowledge();
    probe.acknowledge();

    first.accept("{\"id\":\"probe-1\",\"counts\":{\"coll");
    first.accept("ect\":2}}]}\n\n");
    second.accept("{\"id\":\"probe-10\",\"counts\":{\"collect\":2}}]}\n\n");
    assertThatThrownBy(probe::delays).isInstanceOf(BenchException.class);

    second.accept("{\"id\":\"probe-1\",\"counts\":{\"collect\":2}}]}\n\n");
    assertThat(probe.delays()).hasSize(4);
  }

  @Test
  void anOversoldItemFailsTheCheck() {
    var ledger = new CartLedger(4, 2);
    ledger.add("ada", Map.of("hat", 2), true);
    ledger.add("bob", Map.of("hat", 2), false);
    ledger.checkReplies();

    ledger.add("eve", Map.of("hat", 1), true);

    assertThatThrownBy(ledger::checkReplies).hasMessage("hat: 5 taken, and 4 allowed");
  }

  @Test
  void aBuyerOverTheCapFailsTheCheck() {
    var ledger = new CartLedger(4, 2);
    ledger.add("ada", Map.of("hat", 2), true);

    ledger.add("ada", Map.of("hat", 1, "cap", 1), false);

    assertThatThrownBy(ledger::checkReplies).hasMessage("ada on hat: 3 taken, and 2 allowed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        StoreStatements.INSERT_REACTIONS,
        StoreStatements.ADD_TO_COUNTS,
        StoreSession.SETTINGS,
        TopCase.READ_TOP,
        TrendingCase.BEGIN,
        TrendingCase.RANK_LEADERS,
        TrendingCase.SCAN
      })
  void productStatementsThatTheBenchmarkLoadsExist(String resource) {
    assertThat(ScriptResources.read(resource)).isNotBlank();
  }

  private static Round round(long confirmed, long failed) {
    return new Round(run(confirmed, failed), run(4000, 0));
  }

  private static TimedRun run(long confirmed, long failed) {
    var cpu = List.of(Duration.ofSeconds(1), Duration.ofMillis(100));
    return new TimedRun(
        new ResponseStats(confirmed, failed, 1500, 9000), Duration.ofSeconds(2), cpu);
  }
}

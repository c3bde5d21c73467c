package io.tallygate.counters.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

class HotKeyTrackerTest {
  @Test
  void hotTargetsStandOutFromAMillionColdOnes() {
    var hotKeys = new HotKeyTracker();
    var loops = List.of(hotKeys.newSummary(), hotKeys.newSummary());
    var hottest = new Target(1, "hottest");
    var warm = new Target(1, "warm");

    for (int n = 0; n < 1_000_000; n++) {
      loops.get(n % 2).add(n % 9 == 0 ? hottest : n % 49 == 0 ? warm : new Target(1, "cold-" + n));
    }

    var rates = hotKeys.takeRates(2);
    assertThat(rates).containsOnlyKeys(hottest, warm);
    assertThat(rates.get(hottest)).isGreaterThan(4 * rates.get(warm));
    assertThat(hotKeys.takeRates(2)).isEmpty();
  }
}

package io.tallygate.counters.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomFilterBreakEvenTest {
  @ParameterizedTest
  @CsvSource({"0, 4000", "100000, 4000", "1000000, 54200", "5000000, 254200"})
  void aTargetThatGrowsWithEachLookupGetsItsFilter(long oldRows, long expectedLookups) {
    var breakEven = new BloomFilterBreakEven();
    long lookups = 1;
    while (lookups < 1_000_000
        && !(breakEven.add(1) && breakEven.isWorthBuilding(breakEven.take(), oldRows + lookups))) {
      lookups++;
    }

    assertThat(lookups).isEqualTo(expectedLookups);
  }
}

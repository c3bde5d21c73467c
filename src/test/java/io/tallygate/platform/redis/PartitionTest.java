package io.tallygate.platform.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The tags are part of every key in Redis, so they must never change. */
class PartitionTest {
  @Test
  void tagsAndSlotsAreStable() {
    assertThat(describe(1)).isEqualTo("0/1.0=3681");
    assertThat(describe(3)).isEqualTo("0/3.2=67 1/3.1=6769 2/3.1=13475");
    assertThat(describe(16))
        .isEqualTo(
            "0/16.60=238 1/16.23=1064 2/16.13=2553 3/16.43=3693 4/16.61=4361 5/16.22=5583"
                + " 6/16.12=6174 7/16.42=8074 8/16.1=8512 9/16.1=9440 10/16.13=10261 11/16.43=12161"
                + " 12/16.61=12579 13/16.22=13797 14/16.2=15148 15/16.2=16012");
  }

  @Test
  void aKeyHoldsTheTagInBraces() {
    assertThat(Partition.all(2).get(1).key("probe")).isEqualTo("tallygate:{1/2.0}:probe");
  }

  private static String describe(int count) {
    return Partition.all(count).stream()
        .map(partition -> partition.tag() + "=" + partition.slot())
        .collect(Collectors.joining(" "));
  }
}

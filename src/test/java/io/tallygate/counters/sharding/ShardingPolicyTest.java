package io.tallygate.counters.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.config.ShardingSettings;
import io.tallygate.model.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ShardingPolicyTest {
  private static final Target POST = new Target(1, "viral");
  private static final int NODES = 8;

  private final ShardingPolicy policy =
      new ShardingPolicy(new ShardingSettings(1000, Duration.ofSeconds(10), Duration.ofMinutes(1)));
  private final List<Integer> changes = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private int shards = 1;

  /** Plays these rates in turn, one for each second. */
  private void play(int seconds, long... rates) {
    for (int i = 0; i < seconds; i++) {
      Integer due =
          policy
              .due(
                  Map.of(POST, new ShardingPolicy.Load(rates[i % rates.length], shards)),
                  NODES,
                  now)
              .get(POST);
      if (due != null) {
        shards = due;
        changes.add(due);
      }
      now = now.plusSeconds(1);
    }
  }

  @Test
  void aTargetThatStaysHotIsSplitWithHeadroomAndMergedOnceCool() {
    play(10, 2500);
    assertThat(changes).isEmpty();
    play(100, 2500);
    assertThat(changes).containsExactly(4);
    play(60, 0);
    assertThat(changes).containsExactly(4);
    play(1, 0);
    assertThat(changes).containsExactly(4, 1);
  }

  @Test
  void burstsSplitNothing() {
    play(600, 9000, 9000, 9000, 900);

    assertThat(changes).isEmpty();
  }

  @Test
  void thereAreNeverMoreShardsThanNodes() {
    play(600, 1_000_000);

    assertThat(changes).containsExactly(NODES);
  }

  @Test
  void aRateThatHoversAroundTheLimitDoesNotFlap() {
    for (int round = 0; round < 10; round++) {
      play(200, 1100);
      play(200, 700);
    }

    assertThat(changes).containsExactly(2);
  }
}

package io.tallygate.counters.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Target;
import io.tallygate.platform.redis.Partition;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NearCacheTest {
  private static final Partition PARTITION = Partition.all(4).get(1);
  private static final Target POST = new Target(7, "post");

  private final NearCache near = new NearCache(10L * new TargetCopy().bytes());

  @Test
  void theOldestCopiesMakeRoom() {
    var targets = IntStream.range(0, 100).mapToObj(n -> new Target(7, "post-" + n)).toList();
    targets.forEach(near::getOrAdd);
    near.validate(PARTITION, upTo(1), /* tracked= */ true);

    assertThat(targets).filteredOn(this::isKept).isEqualTo(targets.subList(90, 100));
  }

  @Test
  void copiesAreKeptWhileRedisReportsThatTheStreamGrows() {
    near.getOrAdd(POST);
    near.validate(PARTITION, upTo(1), /* tracked= */ true);
    near.keyChanged(RedisKeys.state(PARTITION));
    near.validate(PARTITION, upTo(2), /* tracked= */ true);

    assertThat(isKept(POST)).isTrue();
  }

  @Test
  void noCopyOutlivesAChangeOfPartitions() {
    near.validate(PARTITION, upTo(1), /* tracked= */ true);
    near.getOrAdd(POST);
    near.validate(Partition.all(2).get(1), upTo(1), /* tracked= */ true);

    assertThat(isKept(POST)).isFalse();
  }

  @Test
  void noCopyIsKeptOnceAReportHasFailedToArrive() {
    near.getOrAdd(POST);
    near.validate(PARTITION, upTo(1), /* tracked= */ true);
    near.validate(PARTITION, upTo(2), /* tracked= */ true);
    assertThat(isKept(POST)).isFalse();

    near.getOrAdd(POST);
    near.validate(PARTITION, upTo(2), /* tracked= */ true);
    assertThat(isKept(POST)).isFalse();
  }

  @Test
  void noCopyOutlivesItsEpoch() {
    near.getOrAdd(POST);
    near.validate(PARTITION, upTo(1), /* tracked= */ true);
    near.validate(PARTITION, new Watermarks(2, 1, 0, 0, 0, false), /* tracked= */ true);

    assertThat(isKept(POST)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "a:b", "a/b", "1/2:3", "}:t:9:x", "{é}"})
  void aReportedKeyNamesItsTarget(String id) {
    for (Target target : List.of(new Target(-7, id), new Target(7, id, 1025))) {
      String hash = RedisKeys.key(RedisKeys.targetPrefix(PARTITION), target);
      String filter = RedisKeys.key(RedisKeys.filterPrefix(PARTITION), target);

      assertThat(List.of(hash, filter)).filteredOn(RedisKeys::isTarget).containsExactly(hash);
      assertThat(RedisKeys.target(hash)).isEqualTo(target);
    }
  }

  private boolean isKept(Target target) {
    return near.get(target) != null;
  }

  private static Watermarks upTo(long last) {
    return new Watermarks(1, last, 0, 0, 0, false);
  }
}

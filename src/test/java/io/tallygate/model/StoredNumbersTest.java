package io.tallygate.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stored rows and keys hold these numbers. If one changes, existing data is no longer found. */
class StoredNumbersTest {
  private static final TargetType POST = TargetType.of("post", List.of());

  @Test
  void namesKeepTheirNumbers() {
    var like =
        Counter.of(
            "post",
            "like",
            CounterKind.REACTION,
            "vote",
            CounterOptions.defaultsOf(CounterKind.REACTION));

    assertThat(POST.id()).isEqualTo(1717428809);
    assertThat(like.id()).isEqualTo(1547374301);
    assertThat(like.groupId()).isEqualTo(274942990);
    assertThat(NameHash.of("type", "user")).isEqualTo(1095875343);
    assertThat(NameHash.of("counter", "post", "view")).isEqualTo(842249116);
  }

  @ParameterizedTest
  @CsvSource({"42, 677529970", "042, 1404339502", "文章, 770509713", "👍, 484533310"})
  void targetsKeepTheirPartitionHash(String id, int hash) {
    assertThat(POST.target(id).partitionHash()).isEqualTo(hash);
  }
}

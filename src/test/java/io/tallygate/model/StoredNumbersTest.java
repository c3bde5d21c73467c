package io.tallygate.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stored rows and keys hold these numbers. If one changes, existing data is no longer found. */
class StoredNumbersTest {
  private static final TargetType POST = TargetType.of("post", List.of());

  @Test
  void namesKeepTheirNumbers() {
    Counter like = Settings.load(Map.of()).types().type("post").counter("like");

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

  @Test
  void ownersAndBansKeepTheirFingerprints() {
    var fingerprints = new Fingerprints(() -> Optional.of(new UUID(1, 2)));

    assertThat(fingerprints.of("ada")).isEqualTo(4779242684798855983L);
    assertThat(TargetAccess.shorten(fingerprints.of("ada"))).isEqualTo(583403648046735L);
  }
}

package io.tallygate.platform.redis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.platform.UnavailableException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisServerInfoTest {
  @ParameterizedTest
  @CsvSource({
    "redis_version:6.2.14 run_id:a, version 6.2.14",
    "redis_version:7.0.15 run_id:a role:slave, replica",
    "redis_version:7.1.0, no run_id"
  })
  void aServerThatCannotBeUsedIsRefusedWithItsCause(String fields, String cause) {
    assertThatThrownBy(() -> RedisServerInfo.parse(fields.replace(" ", "\r\n")))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining(cause);
  }
}

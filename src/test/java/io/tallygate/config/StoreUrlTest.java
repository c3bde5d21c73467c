package io.tallygate.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreUrlTest {
  @Test
  void aPostgresUrlMayHaveSeveralHostsAndEncodedCredentials() {
    var postgres =
        postgres(
            "postgres://a%40b:p+%2F:@q@db_1,[::1]:5/likes?sslmode=require&sslrootcert=pom.xml");

    assertThat(postgres.hosts()).hasToString("[db_1:5432, [::1]:5]");
    assertThat(postgres.user()).isEqualTo("a@b");
    assertThat(postgres.password().reveal()).isEqualTo("p+/:@q");
    assertThat(postgres.database()).isEqualTo("likes");
    assertThat(postgres.tls().mode()).isEqualTo("verify-ca");
    assertThat(postgres.tls().caFile()).isEqualTo(Path.of("pom.xml"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sslmode=require&channel_binding=require          | require     | require | false | 2
          channel_binding=require                          | require     | require | false | 2
          sslrootcert=system&sslnegotiation=direct         | verify-full | prefer  | true  | 2
          sslmode=require&supa=base-pooler.x&pgbouncer=true | require    | prefer  | false | 2
          sslmode=no-verify&connect_timeout=10             | require     | prefer  | false | 10
          ssl=true&connect_timeout=0&keepalives=1          | require     | prefer  | false | 20
          target_session_attrs=primary&connect_timeout=1   | prefer      | prefer  | false | 2
          """)
  void theParametersThatHostedProvidersUseAreAccepted(
      String query, String mode, String binding, boolean direct, int seconds) {
    var postgres = postgres("postgresql://ada@db/likes?" + query);

    assertThat(postgres.tls()).isEqualTo(new PostgresSettings.Tls(mode, null, binding, direct));
    assertThat(postgres.connectTimeout()).hasSeconds(seconds);
  }

  @Test
  void aShortPostgresUrlTakesTheDefaults() {
    var postgres = postgres("postgresql://ada@db");

    assertThat(postgres.database()).isEqualTo("ada");
    assertThat(postgres.password()).isEqualTo(Secret.NONE);
    assertThat(postgres.tls().mode()).isEqualTo("prefer");
    assertThat(postgres.connections()).isEqualTo(8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://a                      | SINGLE [a:6379] tls=false master= user= password=
          rediss://u:p+@[::1]:7/0        | SINGLE [[::1]:7] tls=true master= user=u password=p+
          redis://p@a/                   | SINGLE [a:6379] tls=false master= user= password=p
          redis-cluster://:p@a:1,b       | CLUSTER [a:1, b:6379] tls=false master= user= password=p
          rediss-sentinel://a,b:2/main   | SENTINEL [a:26379, b:2] tls=true master=main user= password=
          """)
  void redisUrlsNameEveryMode(String url, String expected) {
    var redis = Settings.load(Map.of("TALLYGATE_REDIS_URL", url)).redis();

    assertThat(
            "%s %s tls=%s master=%s user=%s password=%s"
                .formatted(
                    redis.mode(),
                    redis.hosts(),
                    redis.tls(),
                    redis.masterName(),
                    redis.credentials().user(),
                    redis.credentials().password().reveal()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POSTGRES | mysql://u:hunter2@db                      | must start with postgresql://
          POSTGRES | postgres://u:1/hunter2@db                 | percent-encoded
          POSTGRES | postgres://u:hunter2%@db                  | %25
          POSTGRES | postgres://u:hunter2                      | host is missing or malformed
          POSTGRES | postgres://u:hunter2@/db                  | host is missing or malformed
          POSTGRES | postgres://u:hunter2@db?sslmode=on        | is "on"
          POSTGRES | postgres://u:hunter2@db?sslrootcert=none  | no readable file
          POSTGRES | postgres://db?password=hunter2            | password is not supported
          POSTGRES | postgres://db?target_session_attrs=standby | any, read-write, primary
          POSTGRES | postgres://db?gssencmode=require          | disable, prefer
          POSTGRES | postgres://db?connect_timeout=soon        | a whole number
          POSTGRES | postgres://db?channel_binding=yes         | disable, prefer, require
          POSTGRES | postgres://db?options=hunter2%00user      | control characters
          POSTGRES | postgres://db?sslmode=disable&channel_binding=require | needs TLS
          POSTGRES | postgres://db?sslmode=disable&sslnegotiation=direct   | needs TLS
          POSTGRES | postgres://db?sslmode=require&sslrootcert=system      | needs verify-full
          REDIS    | cache:6379                                | expected scheme://
          REDIS    | redis://:hunter2@a:99999                  | host is missing or malformed
          REDIS    | redis://:hunter2@a,b                      | several hosts
          REDIS    | redis-cluster://:hunter2@a/3              | only database 0
          REDIS    | redis://:hunter2@a/three                  | a database's number
          REDIS    | redis://:hunter2@a?ssl=true               | ssl is not supported
          REDIS    | redis-sentinel://:hunter2@a               | /mymaster
          """)
  void aBadUrlIsExplainedWithoutItsPassword(String store, String url, String explanation) {
    String variable = "TALLYGATE_" + store + "_URL";

    assertThatThrownBy(() -> Settings.load(Map.of(variable, url)))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll(variable, explanation)
        .hasMessageNotContaining("hunter")
        .hasNoCause();
  }

  private static PostgresSettings postgres(String url) {
    return Settings.load(Map.of("TALLYGATE_POSTGRES_URL", url)).postgres();
  }
}

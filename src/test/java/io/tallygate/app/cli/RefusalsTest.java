package io.tallygate.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.TestServers;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A start with wrong settings ends with a one-line message, which holds no secret. */
@Tag("slow")
class RefusalsTest {
  private static final String WRONG_PASSWORD = "mistyped-7c1e";

  private static String postgresUrl;
  private static String redisUrl;
  private static String password;

  private final GatewayProcess gateway =
      GatewayProcess.of(postgresUrl, redisUrl).jvmFlags(ProductLog.FLAG);

  @BeforeAll
  static void storeALikeAndAView() {
    postgresUrl = TestServers.newDatabase();
    redisUrl = TestServers.newRedis();
    password = URI.create(postgresUrl).getUserInfo().split(":", 2)[1];
    try (var earlier = GatewayProcess.of(postgresUrl, redisUrl).start()) {
      earlier.client().durable().react("42", "like", "ada");
      earlier.client().durable().add("42", "view", 1);
    }
  }

  @Test
  void refusesToServeWithoutKeys() {
    gateway.setting("TALLYGATE_SERVICE_KEYS", null);

    assertThat(refusal("serve")).contains("TALLYGATE_SERVICE_KEYS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"serve", "migrate", "reconcile"})
  void refusesAWrongPassword(String command) {
    gateway.setting(
        "TALLYGATE_POSTGRES_URL", postgresUrl.replace(password + "@", WRONG_PASSWORD + "@"));

    assertThat(refusal(command)).contains("password authentication failed");
  }

  @Test
  void refusesAnUnknownDatabase() {
    gateway.setting("TALLYGATE_POSTGRES_URL", postgresUrl + "_absent");

    assertThat(refusal("serve")).contains("_absent", "does not exist");
  }

  @Test
  void refusesAPublicPortInUse() throws IOException {
    try (var taken = new ServerSocket()) {
      taken.bind(Loopback.address(gateway.port()));

      assertThat(refusal("serve")).startsWith("listen ").contains(":" + gateway.port(), "in use");
    }
  }

  @Test
  void refusesAnAdminPortInUse() throws IOException {
    try (var taken = new ServerSocket()) {
      taken.bind(Loopback.address(gateway.adminPort()));

      assertThat(refusal("serve")).startsWith("adminListen ").contains("in use");
    }
  }

  @Test
  void refusesToChangeTheKindOfACounterWithData() {
    gateway.config("types: { post: { view: { kind: reaction } } }");

    assertThat(refusal("serve")).contains("types.post.view", "reaction", "tally");
  }

  @Test
  void refusesToChangeTheGroupOfACounterWithData() {
    gateway.config("types: { post: { like: { kind: reaction, group: mood } } }");

    assertThat(refusal("migrate")).contains("types.post.like", "mood", "vote");
  }

  private String refusal(String command) {
    var result = gateway.run(command);
    assertThat(result.exitCode()).as(result.err()).isOne();
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .hasLineCount(1)
        .doesNotContain("Exception", WRONG_PASSWORD, password)
        .doesNotContain(GatewayProcess.SERVICE_KEY, GatewayProcess.ADMIN_KEY);
    return result.err();
  }
}

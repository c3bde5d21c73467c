package io.tallygate.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.dev.Programs;
import io.tallygate.platform.JarResource;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TokenSigner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the examples of {@code docs/apps.md} and {@code docs/screens.md} in Node.js, against a
 * gateway with its counters.
 */
@Tag("slow")
class AppsGuideTest {
  private static final Path FOLDER = Cleanup.temporaryFolder();
  private static final String SCENARIOS = JarResource.text("io/tallygate/api/apps-guide.mjs");

  /** Only the scenario of a 429 goes past it. */
  private static final String LIMITS = "limits: { userWritesPerHour: 40 }\n";

  private static GatewayProcess gateway;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(FOLDER.resolve("guide.mjs"), examples("js"));
    Files.writeString(FOLDER.resolve("scenarios.mjs"), SCENARIOS);
    gateway =
        GatewayProcess.of(TestServers.newDatabase(), TestServers.newRedis())
            .config("types:\n" + examples("yaml").replace("types:\n", "") + LIMITS)
            .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
            .start();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  static Stream<String> scenarios() {
    return matches("(?m)^  async (\\w+)\\(\\) \\{$", SCENARIOS);
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void theExamplesWork(String scenario) {
    var node = Programs.find("node").orElseThrow(() -> new AssertionError("Found no node"));
    var command =
        new ProcessBuilder(
            node.toString(),
            FOLDER.resolve("scenarios.mjs").toString(),
            scenario,
            gateway.url(),
            TokenSigner.SHARED.token(scenario),
            TokenSigner.SHARED.sign(TokenSigner.claims(scenario).put("exp", 1)),
            GatewayProcess.SERVICE_KEY);

    var result = ChildProcess.run(command, Duration.ofSeconds(60));

    assertThat(result.exitCode()).as(result.err()).isZero();
  }

  private static String examples(String language) throws IOException {
    var guide =
        Files.readString(Path.of("docs", "apps.md"))
            + Files.readString(Path.of("docs", "screens.md"));
    return matches("(?ms)^```" + language + "\n(.*?)^```$", guide).collect(joining("\n"));
  }

  private static Stream<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }
}

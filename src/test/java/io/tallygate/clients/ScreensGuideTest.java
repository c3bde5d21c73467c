package io.tallygate.clients;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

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

/** Runs the examples of {@code docs/screens.md} in Node.js, against a gateway with its counters. */
@Tag("slow")
class ScreensGuideTest {
  private static final Path CASES = ClientLanguage.TYPESCRIPT.folder().resolve("test/screens.js");
  private static final Path EXAMPLES = Cleanup.temporaryFolder().resolve("examples.mjs");

  private static GatewayProcess gateway;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(EXAMPLES, examples("js"));
    gateway =
        GatewayProcess.of(TestServers.newDatabase(), TestServers.newRedis())
            .config(examples("yaml"))
            .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
            .start();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  static Stream<String> cases() throws IOException {
    return matches("(?m)^  async (\\w+)\\(\\) \\{$", Files.readString(CASES));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theExamplesWork(String name) {
    var command =
        ClientLanguage.node(
            CASES.toString(),
            EXAMPLES.toString(),
            name,
            gateway.url(),
            TokenSigner.SHARED.token(name),
            GatewayProcess.SERVICE_KEY);

    var result = ChildProcess.run(command, Duration.ofMinutes(2));

    assertThat(result.exitCode()).as(result.err()).isZero();
  }

  private static String examples(String language) throws IOException {
    var guide = Files.readString(Path.of("docs", "screens.md"));
    return matches("(?ms)^```" + language + "\n(.*?)^```$", guide).collect(joining("\n"));
  }

  private static Stream<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }
}

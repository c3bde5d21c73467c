package io.tallygate.clients;

import static io.tallygate.clients.ClientLanguage.KOTLIN;
import static io.tallygate.clients.ClientLanguage.TYPESCRIPT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.tallygate.api.ApiDocs;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.SharedDev;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What the clients' READMEs show is what is compiled and run, and their error codes are the
 * gateway's.
 */
@Tag("slow")
class ClientReadmesTest {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** Only services get these, from routes that the clients do not call. */
  private static final Set<String> CODES_OF_SERVICES =
      Set.of(
          "below_held",
          "cursor_expired",
          "reservation_ended",
          "reservation_reused",
          "stale_revision",
          "unknown_reservation");

  @Test
  void theTypeScriptExampleRunsInAProjectOfItsOwn() throws IOException {
    Path project = Cleanup.temporaryFolder();
    Files.writeString(project.resolve("package.json"), "{}");
    Files.writeString(project.resolve("example.mjs"), example(TYPESCRIPT, "js"));
    // The package's own script would install and build all over again.
    String archive =
        run(project, npm("pack", "--ignore-scripts", "--silent", TYPESCRIPT.folder().toString()))
            .strip();
    run(project, npm("install", "--offline", "--silent", archive));

    assertTogglesALike(() -> run(project, ClientLanguage.node("example.mjs", SharedDev.URL)));
  }

  @Test
  void theKotlinExampleRuns() throws IOException {
    assertThat(KOTLIN.folder().resolve("src/test/kotlin/Example.kt"))
        .hasContent(example(KOTLIN, "kotlin"));

    assertTogglesALike(
        () -> run(Cleanup.temporaryFolder(), ClientLanguage.kotlin("ExampleKt", SharedDev.URL)));
  }

  @Test
  void theReactExampleIsTheOneThatTheBrowserTestDraws() throws IOException {
    assertThat(TYPESCRIPT.folder().resolve("test/LikeButton.tsx"))
        .hasContent(example(TYPESCRIPT, "tsx"));
  }

  @Test
  void bothClientsKnowEveryCodeOfThePublicApi() throws IOException {
    var codes = new TreeSet<String>();
    var document = ApiDocs.joinedDocument();
    for (var path : document.get("paths").properties()) {
      if (path.getKey().startsWith("/v1/")) {
        for (JsonNode reference : path.getValue().findValues("$ref")) {
          codes.addAll(document.at(reference.asText().substring(1)).findValuesAsText("code"));
        }
        codes.addAll(path.getValue().findValuesAsText("code"));
      }
    }
    codes.removeAll(CODES_OF_SERVICES);
    codes.remove("");

    assertThat(codes).contains("target_deleted", "rate_limited", "unknown_comment");
    assertThat(Files.readString(TYPESCRIPT.folder().resolve("src/errors.ts")))
        .contains(codes.stream().map(code -> '"' + code + '"').toList());
    assertThat(
            Files.readString(
                KOTLIN.folder().resolve("src/main/kotlin/io/tallygate/client/ErrorCode.kt")))
        .contains(codes.stream().map(code -> " " + code.toUpperCase(Locale.ROOT) + ",").toList());
  }

  /** The second run takes the like back, which leaves the shared gateway as it was. */
  private static void assertTogglesALike(Supplier<String> example) {
    assertThat(example.get().lines()).containsExactly("Before: 0", "At once: 1", "Acknowledged: 1");
    assertThat(example.get().lines()).containsExactly("Before: 1", "At once: 0", "Acknowledged: 0");
  }

  /** Returns the README's first block in this language. */
  private static String example(ClientLanguage client, String language) throws IOException {
    String readme = Files.readString(client.folder().resolve("README.md"));
    var blocks = Pattern.compile("(?ms)^```" + language + "\\n(.*?)^```$").matcher(readme);
    return blocks.results().findFirst().orElseThrow().group(1);
  }

  private static ProcessBuilder npm(String... arguments) {
    var npm = Programs.find("npm").orElseThrow(() -> new AssertionError("Found no npm"));
    return new ProcessBuilder(Lists.asList(npm.toString(), arguments));
  }

  private static String run(Path folder, ProcessBuilder command) {
    var result = ChildProcess.run(command.directory(folder.toFile()), TIMEOUT);
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out();
  }
}

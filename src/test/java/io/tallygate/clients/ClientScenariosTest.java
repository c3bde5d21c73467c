package io.tallygate.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.ImmutableSortedSet;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TokenSigner;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs both clients through the scenarios in {@code clients/scenarios}. */
@Tag("slow")
class ClientScenariosTest {
  private static final Path FOLDER = Path.of("clients", "scenarios");
  private static final Path SETTINGS = FOLDER.resolve("settings.yaml");

  /** A scenario mostly waits for retries, so several run at a time. */
  private static final ExecutorService RUNS = Executors.newFixedThreadPool(4);

  private static final AtomicInteger RUN_NUMBER = new AtomicInteger();
  private static GatewayProcess gateway;

  @BeforeAll
  static void start() throws IOException {
    gateway =
        GatewayProcess.of(TestServers.newDatabase(), TestServers.newRedis())
            .config(Files.readString(SETTINGS) + "limits: { userWritesPerHour: 100000 }\n")
            .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
            .start();
  }

  @AfterAll
  static void stop() {
    RUNS.shutdownNow();
    gateway.close();
  }

  @TestFactory
  List<DynamicTest> scenarios() throws IOException {
    var tests = new ArrayList<DynamicTest>();
    for (var scenario : readScenarios()) {
      for (ClientLanguage language : ClientLanguage.values()) {
        String name = language + ": " + scenario.getKey();
        var run = RUNS.submit(() -> run(name, language, (JsonArray) scenario.getValue()));
        tests.add(DynamicTest.dynamicTest(name, run::get));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  @Test
  void serveHasNeitherTheDemoNorItsType() {
    Client serve = gateway.client();

    assertThat(serve.call("GET", "/demo").status()).isEqualTo(404);
    assertThat(serve.call("GET", "/demo/demo.js").status()).isEqualTo(404);
    assertThat(serve.withType("demo").read("cat").body().getString("code"))
        .isEqualTo("unknown_type");
  }

  private static void run(String name, ClientLanguage language, JsonArray steps) {
    int step = 0;
    try (var run = new ScenarioRun(language, gateway, "run" + RUN_NUMBER.incrementAndGet())) {
      for (; step < steps.size(); step++) {
        run.take(steps.getJsonObject(step));
      }
    } catch (Exception | AssertionError e) {
      throw new AssertionError("%s, step %d: %s".formatted(name, step + 1, e), e);
    }
  }

  private static JsonObject readScenarios() throws IOException {
    var yaml = YAMLMapper.builder().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).build();
    var scenarios = new JsonObject();
    try (var files = Files.newDirectoryStream(FOLDER, "*.yaml")) {
      for (Path file : ImmutableSortedSet.copyOf(files)) {
        if (!file.equals(SETTINGS)) {
          scenarios.mergeIn(new JsonObject(yaml.readTree(file.toFile()).toString()));
        }
      }
    }
    return scenarios;
  }
}

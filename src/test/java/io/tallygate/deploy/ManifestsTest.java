package io.tallygate.deploy;

import static java.math.RoundingMode.CEILING;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.math.IntMath;
import io.tallygate.config.Secret;
import io.tallygate.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks that the numbers in {@code k8s/} are consistent with each other, which a Kubernetes API
 * server cannot check.
 */
class ManifestsTest {
  /** The time that docs/operations.md says a gateway needs to stop, after {@code shutdownDelay}. */
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(25);

  private static final int SUPERUSER_CONNECTIONS = 3;
  private static final Map<String, String> SECRET =
      Map.of(
          "postgres-url", "postgresql://tallygate:secret@tallygate-postgres/tallygate",
          "redis-url", "redis://:secret@tallygate-redis",
          "service-keys", "a-service-key",
          "admin-keys", "an-admin-key");

  private JsonNode deployment;
  private JsonNode pod;
  private JsonNode container;
  private JsonNode autoscaler;
  private Settings settings;

  @BeforeEach
  void readBase(@TempDir Path root) throws IOException {
    deployment = read("k8s/base/deployment.yaml").required("spec");
    pod = deployment.requiredAt("/template/spec");
    container = pod.requiredAt("/containers/0");
    autoscaler = read("k8s/base/autoscaler.yaml");
    settings = loadAsInAPod(root);
  }

  @Test
  void settingsLoadFromTheConfigMapAndTheSecret() {
    assertThat(settings.requirePostgres().database()).isEqualTo("tallygate");
    assertThat(settings.redis()).isNotNull();
    assertThat(settings.serviceKeys()).map(Secret::reveal).containsExactly("a-service-key");
    assertThat(settings.adminKeys()).map(Secret::reveal).containsExactly("an-admin-key");
  }

  @Test
  void stopSequenceFitsTheGracePeriod() {
    assertThat(settings.shutdownDelay()).isPositive();
    assertThat(settings.shutdownDelay().plus(TIME_TO_STOP))
        .isLessThanOrEqualTo(Duration.ofSeconds(number(pod, "/terminationGracePeriodSeconds")));
  }

  @Test
  void connectionsFitTheBudgetDuringARolloutAtTheMaximum() {
    int surge = number(deployment, "/strategy/rollingUpdate/maxSurge");
    int grace = number(pod, "/terminationGracePeriodSeconds");
    int stopping = surge * IntMath.divide(grace, number(deployment, "/minReadySeconds"), CEILING);
    int commands = 1;
    int processes = number(autoscaler, "/spec/maxReplicas") + surge + stopping + commands;

    assertThat(processes * settings.requirePostgres().connections()).isLessThanOrEqualTo(budget());
  }

  @Test
  void postgresOfTheTrialOverlayAllowsTheConnectionBudget() throws IOException {
    var postgres = read("k8s/overlays/trial/postgres.yaml");
    var argument = postgres.requiredAt("/spec/template/spec/containers/0/args/2").asText();

    assertThat(Integer.parseInt(argument.replace("max_connections=", "")))
        .isGreaterThanOrEqualTo(budget() + SUPERUSER_CONNECTIONS);
  }

  @Test
  void eventLoopsFitTheCpuLimit() {
    assertThat(settings.eventLoops())
        .isLessThanOrEqualTo(number(container, "/resources/limits/cpu"));
  }

  @Test
  void manifestsNameTheImageThatTheBuildMakes() throws IOException {
    var image = container.required("image").asText();

    assertThat(read("compose.yaml").requiredAt("/services/gateway/image").asText())
        .isEqualTo(image);
    assertThat(Files.readString(Path.of("pom.xml")))
        .containsIgnoringWhitespaces(
            "<artifactId>" + image.replace(":", "</artifactId><version>") + "</version>");
  }

  /** Mounts both volumes under a folder, which the container's variables then point into. */
  private Settings loadAsInAPod(Path root) throws IOException {
    Files.copy(
        Path.of("k8s/base/tallygate.yaml"), mount(root, "settings").resolve("tallygate.yaml"));
    for (var entry : SECRET.entrySet()) {
      Files.writeString(mount(root, "secrets").resolve(entry.getKey()), entry.getValue());
    }
    var variables = new HashMap<String, String>();
    for (JsonNode variable : container.required("env")) {
      var value = variable.required("value").asText();
      variables.put(
          variable.required("name").asText(), value.startsWith("/") ? root + value : value);
    }
    return Settings.load(variables);
  }

  private Path mount(Path root, String volume) throws IOException {
    for (JsonNode mount : container.required("volumeMounts")) {
      if (mount.required("name").asText().equals(volume)) {
        return Files.createDirectories(Path.of(root + mount.required("mountPath").asText()));
      }
    }
    throw new AssertionError("The container does not mount " + volume);
  }

  private int budget() {
    return number(autoscaler, "/metadata/annotations/tallygate~1postgres-connections");
  }

  private static int number(JsonNode node, String pointer) {
    return Integer.parseInt(node.requiredAt(pointer).asText());
  }

  /** Reads the first document of a file. */
  private static JsonNode read(String file) throws IOException {
    return new YAMLMapper().readTree(Path.of(file).toFile());
  }
}

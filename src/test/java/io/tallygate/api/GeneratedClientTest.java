package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.io.MoreFiles;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.TestServers;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.platform.commons.support.ReflectionSupport;

/** Generates a Java client from a gateway's OpenAPI document, and calls that gateway with it. */
@Tag("slow")
class GeneratedClientTest {
  /** It cannot be among the tests' sources, because it needs the generated code to compile. */
  private static final Path CALLS =
      Path.of("src/test/resources/io/tallygate/api/GeneratedClientCalls.java");

  private static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction }
          view:    { kind: tally }
          comment: { kind: comments }
        clip:
          play:    { kind: tally, trending: true, history: 7d }
        memo:
          like:    { kind: reaction, events: true }
          comment: { kind: comments, events: true }
        item:
          stock:   { kind: exact }
      """;

  private static GatewayProcess gateway;
  private static GeneratedClient client;

  @BeforeAll
  static void generate() {
    gateway =
        GatewayProcess.of(TestServers.newDatabase(), TestServers.newRedis()).config(CONFIG).start();
    client = GeneratedClient.from(gateway.url() + "/v1/openapi.json");
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void everyModelHasTheNameOfItsSchema() throws IOException {
    var schemas = ApiDocs.joinedDocument().at("/components/schemas");

    assertThat(client.models())
        .map(MoreFiles::getNameWithoutExtension)
        .contains("FeedEntry", "ChangeResult", "Job")
        .allMatch(schemas::has)
        .noneMatch(
            name -> name.matches("Inline.*|.*(Inner|Request|Response|OneOf|AnyOf|AllOf|\\d).*"));
  }

  @Test
  void everyFieldHasAType() throws IOException {
    for (Path model : client.models()) {
      assertThat(Files.readAllLines(model))
          .as("%s", model.getFileName())
          .filteredOn(line -> line.matches("  private .*\\bObject\\b.*;"))
          .allMatch(line -> line.endsWith(" additionalProperties;"));
    }
  }

  @TestFactory
  Stream<DynamicTest> itCompilesAndCallsTheGateway() throws Exception {
    URLClassLoader loader = client.compileWith(CALLS);
    Object calls =
        loader
            .loadClass("GeneratedClientCalls")
            .getConstructor(String.class, String.class, String.class, String.class)
            .newInstance(
                gateway.url(),
                GatewayProcess.SERVICE_KEY,
                "http://127.0.0.1:" + gateway.adminPort(),
                GatewayProcess.ADMIN_KEY);
    List<Method> tests =
        Stream.of(calls.getClass().getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .sorted(Comparator.comparing(Method::getName))
            .toList();

    assertThat(tests).isNotEmpty();
    return tests.stream()
        .map(
            test -> dynamicTest(test.getName(), () -> ReflectionSupport.invokeMethod(test, calls)));
  }
}

package io.tallygate.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes the steps of one scenario with one client. Its folder's README describes the steps. */
final class ScenarioRun implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
  private static final String NETWORK = ".network";

  private final ClientLanguage language;
  private final GatewayProcess gateway;
  private final Map<String, Device> devices = new HashMap<>();
  private final Map<String, String> variables = new HashMap<>();

  ScenarioRun(ClientLanguage language, GatewayProcess gateway, String uniqueText) {
    this.language = language;
    this.gateway = gateway;
    variables.put("N", uniqueText);
  }

  void take(JsonObject written) throws Exception {
    if (!written.getString("only", language.name()).equals(language.name())) {
      return;
    }
    JsonObject step = expand(written);
    boolean repeats = step.containsKey("until");
    Object expected = step.getValue(repeats ? "until" : "expect");
    var waited = Stopwatch.createStarted();
    Object result = perform(step);
    while (repeats
        && !Expectation.matches(expected, result)
        && waited.elapsed().compareTo(TIMEOUT) < 0) {
      Thread.sleep(POLL_INTERVAL.toMillis());
      result = perform(step);
    }
    boolean passes =
        (repeats || step.containsKey("expect"))
            ? Expectation.matches(expected, result)
            : !(result instanceof JsonObject object && object.containsKey("thrown"));
    assertThat(passes).withFailMessage("%s gave %s", step, result).isTrue();
    for (var each : step.getJsonObject("save", JsonObject.of())) {
      variables.put(
          each.getKey(), JsonPointer.from((String) each.getValue()).queryJson(result).toString());
    }
  }

  @Override
  public void close() {
    devices.values().forEach(Device::close);
  }

  /** Fills in the variables, and spells out a list of targets that is given by its length. */
  private JsonObject expand(JsonObject written) {
    String text = written.encode();
    for (var variable : variables.entrySet()) {
      text = text.replace("$" + variable.getKey(), variable.getValue());
    }
    var step = new JsonObject(text);
    if (step.getValue("targets") instanceof JsonObject range) {
      var numbers = IntStream.rangeClosed(1, range.getInteger("count"));
      step.put("targets", numbers.mapToObj(n -> range.getString("prefix") + n).toList());
    }
    return step;
  }

  private @Nullable Object perform(JsonObject step) throws Exception {
    String by = step.getString("by");
    if (by.equals("backend")) {
      return performAsBackend(step);
    }
    Device device =
        devices.computeIfAbsent(
            by.replace(NETWORK, ""), name -> new Device(language, new FaultyProxy(gateway.port())));
    return by.endsWith(NETWORK) ? device.network().perform(step) : device.perform(step);
  }

  private @Nullable Object performAsBackend(JsonObject step) throws InterruptedException {
    if (step.getString("do").equals("wait")) {
      Thread.sleep(step.getLong("millis"));
      return null;
    }
    Reply reply =
        gateway.client().call(step.getString("do"), step.getString("path"), step.getValue("body"));
    assertThat(reply.status()).as("%s", step).isBetween(200, 204);
    return reply.status() == 204 ? null : reply.body();
  }
}

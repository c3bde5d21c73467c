package io.tallygate.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.TokenSigner;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A process that runs one client, with its storage and its network. All three outlive a crash. */
final class Device implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final ClientLanguage language;
  private final FaultyProxy network;
  private final Path folder = Cleanup.temporaryFolder();
  private final Path storage = folder.resolve("storage");
  private final Path errors = folder.resolve("errors");
  private @Nullable Process process;

  Device(ClientLanguage language, FaultyProxy network) {
    this.language = language;
    this.network = network;
  }

  FaultyProxy network() {
    return network;
  }

  @Nullable Object perform(JsonObject step) throws Exception {
    switch (step.getString("do")) {
      case "crash" -> crash();
      case "damageStorage" -> damageStorage();
      case "readStorage" -> {
        return readStorage();
      }
      case "open", "setTokens" -> {
        return send(withSettings(step));
      }
      default -> {
        return send(step);
      }
    }
    return null;
  }

  @Override
  public void close() {
    crash();
    network.close();
  }

  private JsonObject withSettings(JsonObject step) {
    var settings = step.copy().put("url", network.url()).put("directory", storage.toString());
    for (String field : List.of("token", "freshToken")) {
      long lifetime = step.getJsonObject(field, JsonObject.of()).getLong("expiresInSeconds", 3600L);
      var claims = TokenSigner.claims(step.getString("user", ""));
      settings.put(
          field,
          TokenSigner.SHARED.sign(claims.put("exp", Instant.now().getEpochSecond() + lifetime)));
    }
    return settings;
  }

  private @Nullable Object send(JsonObject step) throws Exception {
    if (process == null) {
      process = ChildProcess.start(language.device().redirectError(errors.toFile()));
    }
    process.outputWriter(UTF_8).append(step.encode()).append('\n').flush();
    var line = new FutureTask<>(process.inputReader(UTF_8)::readLine);
    new Thread(line, "device").start();
    String result = line.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    // An uncaught exception would end an app, even where this process survives it.
    assertThat(Files.readString(errors)).as("what the device printed to stderr").isEmpty();
    return Json.decodeValue(result);
  }

  private void crash() {
    if (process != null) {
      ChildProcess.awaitExit(process.destroyForcibly(), TIMEOUT);
      process = null;
    }
  }

  private JsonArray readStorage() throws IOException {
    var contents = new JsonArray();
    for (Path file : storedFiles()) {
      contents.add(Json.decodeValue(Files.readString(file)));
    }
    return contents;
  }

  private void damageStorage() throws IOException {
    for (Path file : storedFiles()) {
      Files.writeString(file, Files.readString(file).substring(0, 20));
    }
  }

  private List<Path> storedFiles() throws IOException {
    try (var files = Files.list(Files.createDirectories(storage))) {
      return files.filter(file -> file.toString().endsWith(".json")).toList();
    }
  }
}

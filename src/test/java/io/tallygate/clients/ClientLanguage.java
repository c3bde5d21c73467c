package io.tallygate.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The clients, and how to start the programs that {@code bin/build-clients} makes of them. */
enum ClientLanguage {
  TYPESCRIPT,
  KOTLIN;

  Path folder() {
    return Path.of("clients", name().toLowerCase(Locale.ROOT)).toAbsolutePath();
  }

  /** The program that plays a device in a scenario. */
  ProcessBuilder device() {
    return switch (this) {
      case TYPESCRIPT -> node(built("build/device.js").toString());
      case KOTLIN -> kotlin("io.tallygate.client.DeviceKt");
    };
  }

  /** Returns a file of the client's build. */
  Path built(String file) {
    Path path = folder().resolve(file);
    assertThat(path).as("what bin/build-clients makes").exists();
    return path;
  }

  static ProcessBuilder node(String... arguments) {
    var node = Programs.find("node").orElseThrow(() -> new AssertionError("Found no node"));
    return new ProcessBuilder(Lists.asList(node.toString(), arguments));
  }

  static ProcessBuilder kotlin(String mainClass, String... arguments) {
    try {
      String classPath =
          String.join(
              File.pathSeparator,
              KOTLIN.built("target/classes").toString(),
              KOTLIN.built("target/test-classes").toString(),
              Files.readString(KOTLIN.built("target/classpath.txt")));
      var quickStart = List.of("-Xmx128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
      return new Jvm(quickStart, List.of("-cp", classPath, mainClass))
          .command(List.of(), arguments);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package io.tallygate.app.dev;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs {@code bin/lib} on a simulated machine, whose package managers only copy a file. */
class InstallScriptTest {
  private static final String REQUIRE_REDIS =
      """
      source bin/lib
      program_folders() { printf '%s\\n' "${PATH//:/$'\\n'}" "$CONDA_FOLDER"/*/bin; }
      require_redis
      locate redis-server valkey-server
      """;

  private final Path home = Cleanup.temporaryFolder();
  private final Path path = home.resolve("bin");
  private final Path condaRedis =
      home.resolve(".cache/tallygate/conda/redis-server/bin/redis-server");

  @BeforeEach
  void installBasicPrograms() throws IOException {
    Files.createDirectory(path);
    for (var name : List.of("dirname", "env", "cp", "mkdir", "true")) {
      Files.createSymbolicLink(path.resolve(name), Programs.find(name).orElseThrow());
    }
    program("sudo", "shift; exec \"$@\"");
    program("packaged", "echo 'Redis server v=7.0.15'");
  }

  @Test
  void machinesOwnValkeyIsUsedAndNothingInstalled() throws IOException {
    program("valkey-server", "echo 'Valkey server v=8.1.0'");
    addAptGet();

    assertThat(chosenRedis()).isEqualTo(path.resolve("valkey-server"));
    assertThat(path.resolve("redis-server")).doesNotExist();
  }

  @Test
  void missingRedisIsInstalledFromTheSystemPackages() throws IOException {
    addAptGet();
    addMicromamba();

    assertThat(chosenRedis()).isEqualTo(path.resolve("redis-server"));
  }

  @Test
  void condaForgeIsUsedWhenTheSystemInstallFails() throws IOException {
    program("apt-get", "exit 100");
    addMicromamba();

    assertThat(chosenRedis()).isEqualTo(condaRedis);
  }

  @Test
  void oldRedisIsSkippedAndNotUpgraded() throws IOException {
    program("redis-server", "echo 'Redis server v=6.0.16'");
    addAptGet();
    assertThat(requireRedis().err()).contains("too old");

    addMicromamba();

    assertThat(chosenRedis()).isEqualTo(condaRedis);
    assertThat(path.resolve("redis-server")).content().contains("v=6.0.16");
  }

  @Test
  void withNoWayToInstallItPrintsTheLineToRun() throws IOException {
    program("apt-get", "exit 100");

    var result = requireRedis();

    assertThat(result.exitCode()).isOne();
    assertThat(result.err()).endsWith(": sudo apt-get install redis-server\n");
  }

  private void addAptGet() throws IOException {
    program("apt-get", "[ $1 = update ] || cp \"$HOME/bin/packaged\" \"$HOME/bin/redis-server\"");
  }

  private void addMicromamba() throws IOException {
    var install = "mkdir -p '%s' && cp \"$HOME/bin/packaged\" '%s'";
    program("micromamba", install.formatted(condaRedis.getParent(), condaRedis));
  }

  private void program(String name, String body) throws IOException {
    var file = Files.writeString(path.resolve(name), "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Path chosenRedis() {
    var result = requireRedis();
    assertThat(result.exitCode()).as(result.err()).isZero();
    return Path.of(result.out().strip());
  }

  private ChildProcess.Result requireRedis() {
    var bash = Programs.find("bash").orElseThrow().toString();
    var command = new ProcessBuilder(bash, "-c", REQUIRE_REDIS);
    command.environment().clear();
    command.environment().putAll(Map.of("HOME", home.toString(), "PATH", path.toString()));
    return ChildProcess.run(command, Duration.ofSeconds(30));
  }
}

package io.tallygate.app.dev;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds installed programs. {@code PATH} is searched first, so that a user can choose a version.
 * The scripts in {@code bin/} search the same folders to decide what to install.
 */
public final class Programs {
  private Programs() {}

  /** Returns the first of these programs in the first folder that has any of them. */
  public static Optional<Path> find(String... names) {
    return folders()
        .flatMap(folder -> Arrays.stream(names).map(folder::resolve))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .map(Path::toAbsolutePath)
        .findFirst();
  }

  static Path redisServer() {
    // A symbolic link is not resolved, because Debian's binary chooses its role by its own name.
    return find("redis-server", "valkey-server")
        .orElseThrow(() -> missing("redis-server or valkey-server"));
  }

  /** Returns the folder that holds {@code postgres} and its {@code initdb}. */
  static Path postgresFolder() {
    var server = find("postgres").orElseThrow(() -> missing("PostgreSQL server"));
    try {
      return requireNonNull(server.toRealPath().getParent());
    } catch (IOException e) {
      throw new DevServerException("Cannot follow " + server, e);
    }
  }

  private static DevServerException missing(String program) {
    return new DevServerException(
        "Found no " + program + ": put one on PATH, or let bin/dev install it");
  }

  private static Stream<Path> folders() {
    return Stream.of(
            searchPath(),
            List.of(Path.of("/usr/sbin")),
            binFolders(Path.of("/usr/lib/postgresql"), "\\d+"),
            binFolders(Path.of("/usr"), "pgsql-\\d+"),
            binFolders(Path.of("/opt/homebrew/opt"), "(postgresql|redis|valkey)(@.*)?"),
            binFolders(Path.of("/usr/local/opt"), "(postgresql|redis|valkey)(@.*)?"),
            binFolders(cacheFolder().resolve("tallygate/conda"), ".*"))
        .flatMap(List::stream);
  }

  private static List<Path> searchPath() {
    var folders = Splitter.on(File.pathSeparator).omitEmptyStrings();
    return folders.splitToStream(variable("PATH").orElse("")).map(Path::of).toList();
  }

  /** Returns the {@code bin} folder of each matching installation, newest first. */
  private static List<Path> binFolders(Path parent, String namePattern) {
    try (var installations = Files.list(parent)) {
      return installations
          .filter(folder -> folder.getFileName().toString().matches(namePattern))
          .sorted(Comparator.comparingInt(Programs::majorVersion).reversed())
          .map(folder -> folder.resolve("bin"))
          .toList();
    } catch (IOException absent) {
      return List.of();
    }
  }

  private static int majorVersion(Path installation) {
    var digits = installation.getFileName().toString().replaceFirst("\\D*(\\d{0,4}).*", "$1");
    return digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }

  private static Path cacheFolder() {
    var home = variable("HOME").orElse(System.getProperty("user.home"));
    return Path.of(variable("XDG_CACHE_HOME").orElse(home + "/.cache"));
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }
}

package io.tallygate.app.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Jvm;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.Sql;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DevServersTest {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private final Path folder = Cleanup.temporaryFolder().resolve("with space");

  @Test
  void dataSurvivesARestartEvenInsideAPrivateFolder() throws IOException {
    Files.setPosixFilePermissions(folder.getParent(), PosixFilePermissions.fromString("rwx------"));
    try (var servers = DevServers.start(folder)) {
      write(servers);
    }

    try (var servers = DevServers.start(folder)) {
      assertWritten(servers);
    }
  }

  @Test
  void secondStartInOneFolderIsRefusedAndHarmsNothing() {
    try (var servers = DevServers.start(folder)) {
      write(servers);

      assertThatThrownBy(() -> DevServers.start(folder))
          .isInstanceOf(DevServerException.class)
          .hasMessageContaining("Another `dev` is using " + folder);
      assertThat(ChildProcess.run(otherDev(), TIMEOUT).err()).contains("Another `dev` is using");
      assertWritten(servers);
    }
  }

  @Test
  void serversOfAKilledDevAreReplacedAndKeepTheirData() {
    var killed = ChildProcess.start(otherDev());
    Waiting.until("it has written", TIMEOUT, () -> killed.getInputStream().available() > 0);
    var orphans = killed.children().toList();
    Cleanup.<AutoCloseable>atExit(() -> orphans.forEach(Processes::kill));
    killed.toHandle().destroyForcibly();
    ChildProcess.awaitExit(killed, TIMEOUT);

    try (var servers = DevServers.start(folder)) {
      assertWritten(servers);
      assertThat(orphans).hasSize(2).allMatch(orphan -> orphan.info().command().isEmpty());
    }
  }

  @Test
  void bothServersNeedAPasswordThatOthersCannotRead() throws IOException {
    try (var servers = DevServers.start(folder)) {
      var redis = new RedisCommands(servers.redisUrl().replaceFirst("//.*@", "//"));
      var postgres = new Sql(servers.postgresUrl().replaceFirst(":\\w+@", ":wrong@"));

      assertThatThrownBy(() -> redis.text("PING")).hasMessageContaining("NOAUTH");
      assertThatThrownBy(() -> postgres.run("SELECT 1")).hasMessageContaining("authentication");
    }
    for (var file : List.of("redis/password", "redis/redis.conf", "postgres/password")) {
      assertThat(Files.getPosixFilePermissions(folder.resolve(file)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void anotherProcessWithTheRecordedIdIsLeftAlone() throws IOException {
    var file = Files.createDirectories(folder).resolve("server.pid");
    var pidFile = new PidFile(file);
    pidFile.write(ProcessHandle.current());
    assertThat(pidFile.runningProcess()).contains(ProcessHandle.current());

    assertThat(new PidFile(Files.copy(file, folder.resolve("copy.pid"))).runningProcess())
        .isEmpty();
    Files.writeString(file, ProcessHandle.current().pid() + " 1000000000 " + file);
    assertThat(pidFile.runningProcess()).isEmpty();
  }

  @Test
  void failedStartGivesTheReasonInOneLine() {
    try (var postgres = new LocalPostgres(folder, List.of("fsync=off", "shared_buffers=plenty"))) {
      assertThatThrownBy(postgres::start)
          .isInstanceOf(DevServerException.class)
          .hasMessageMatching("PostgreSQL did not start: .*shared_buffers.*server\\.log\\)");
    }
  }

  private ProcessBuilder otherDev() {
    return Jvm.ofClass(OtherDev.class.getName()).command(List.of(), folder.toString());
  }

  private static void write(DevServers servers) {
    new RedisCommands(servers.redisUrl()).text("SET", "likes", 7);
    new Sql(servers.postgresUrl()).run("CREATE TABLE likes AS SELECT 7 AS total");
  }

  private static void assertWritten(DevServers servers) {
    assertThat(new RedisCommands(servers.redisUrl()).number("GET", "likes")).isEqualTo(7);
    assertThat(new Sql(servers.postgresUrl()).number("SELECT total FROM likes")).isEqualTo(7);
  }

  /**
   * Starts the servers in another process, writes to them, prints a line, and waits to be killed.
   */
  static final class OtherDev {
    private OtherDev() {}

    public static void main(String[] arguments) throws InterruptedException {
      try (var servers = DevServers.start(Path.of(arguments[0]))) {
        write(servers);
        System.out.println("written");
        Thread.sleep(TIMEOUT.toMillis());
      }
    }
  }
}

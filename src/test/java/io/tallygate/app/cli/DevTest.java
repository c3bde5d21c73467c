package io.tallygate.app.cli;

import static io.tallygate.app.dev.Loopback.HOST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tallygate.app.dev.Loopback;
import io.tallygate.app.dev.Processes;
import io.tallygate.app.dev.Processes.Signal;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.Jvm;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code dev} command, from its first start to its next. */
@Tag("slow")
class DevTest {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private final Path folder = Cleanup.temporaryFolder();
  private final Path data = folder.resolve("data");
  private final Path output = folder.resolve("output");
  private final int port = Loopback.freePort();
  private final int adminPort = Loopback.freePort();
  private final Client anonymous = new Client(port, adminPort, null, null);

  @Test
  void aLikeNeedsNoCredentialsAndOutlivesEitherSignal() throws IOException {
    var first = start();
    assertThat(Files.readString(output))
        .contains(
            "curl -X PUT 'http://%s:%s/v1/targets/post/42/reactions/like?user=ada'"
                .formatted(HOST, port));
    assertThat(anonymous.react("42", "like", "ada").changed()).isTrue();
    assertThat(anonymous.status().body().getString("redis")).isEqualTo("up");
    stop(first, Signal.TERM);

    var second = start();
    var again = anonymous.read("42", "ada");
    boolean interruptible = childrenGetInterrupts();
    stop(second, interruptible ? Signal.INT : Signal.TERM);

    assertThat(again.count("like")).isOne();
    assertThat(again.mine()).containsExactly("like");
    assumeTrue(interruptible, "SIGINT was not tried: the tests were started with it ignored");
  }

  /** The data folder is a file, so that nothing would listen even if the check were missing. */
  @ParameterizedTest
  @ValueSource(strings = {"TALLYGATE_LISTEN", "TALLYGATE_ADMIN_LISTEN"})
  void aListenerBeyondLoopbackIsRefused(String variable) throws IOException {
    Files.createFile(data);
    var command = command();
    command.environment().put(variable, "0.0.0.0:" + Loopback.freePort());

    var result = ChildProcess.run(command, LIMIT);

    assertThat(result.exitCode()).isOne();
    assertThat(result.err()).hasLineCount(1).contains("0.0.0.0", "loopback only");
  }

  private Process start() {
    var dev =
        ChildProcess.start(command().redirectErrorStream(true).redirectOutput(output.toFile()));
    Waiting.until(
        "dev is ready", LIMIT, () -> !dev.isAlive() || Files.readString(output).contains("curl"));
    return dev;
  }

  private void stop(Process dev, Signal signal) throws IOException {
    var servers = dev.children().toList();
    Cleanup.<AutoCloseable>atExit(() -> servers.forEach(Processes::kill));

    Processes.signal(signal, List.of(dev.toHandle()));
    ChildProcess.awaitExit(dev, LIMIT);

    assertThat(servers).hasSize(2).noneMatch(ProcessHandle::isAlive);
    assertThat(Files.readString(output))
        .contains("Stopped, with everything stored")
        .doesNotContain("WARN", "ERROR", "Exception");
  }

  /** A shell ignores SIGINT for what it runs in the background, and children inherit that. */
  private static boolean childrenGetInterrupts() {
    return ChildProcess.run(new ProcessBuilder("sh", "-c", "kill -s INT $$"), LIMIT).exitCode()
        != 0;
  }

  private ProcessBuilder command() {
    var command =
        Jvm.ofClass(Main.class.getName())
            .command(List.of(ProductLog.FLAG), "dev", "--data", data.toString());
    var environment = command.environment();
    environment.keySet().removeIf(name -> name.startsWith("TALLYGATE_"));
    environment.put("TALLYGATE_POSTGRES_REPLICA_URL", "dev must not even parse this");
    environment.put("TALLYGATE_LISTEN", HOST + ":" + port);
    environment.put("TALLYGATE_ADMIN_LISTEN", HOST + ":" + adminPort);
    return command;
  }
}

package io.tallygate.ops.console;

import static io.tallygate.app.dev.Loopback.HOST;
import static io.tallygate.testing.Browser.awaitText;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.cli.Main;
import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.Browser;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.Jvm;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.Waiting;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The console of {@code dev}, which wants no key. */
@Tag("slow")
class DevConsoleTest {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final int PORT = Loopback.freePort();
  private static final int ADMIN_PORT = Loopback.freePort();
  private static final String CONSOLE = "http://" + HOST + ":" + ADMIN_PORT;
  private static final Client ANONYMOUS = new Client(PORT, ADMIN_PORT, null, null);

  private static Process dev;

  @BeforeAll
  static void start() {
    var data = Cleanup.temporaryFolder().resolve("data").toString();
    var command = Jvm.ofClass(Main.class.getName()).command(List.of(), "dev", "--data", data);
    command.environment().keySet().removeIf(name -> name.startsWith("TALLYGATE_"));
    command.environment().put("TALLYGATE_LISTEN", HOST + ":" + PORT);
    command.environment().put("TALLYGATE_ADMIN_LISTEN", HOST + ":" + ADMIN_PORT);
    dev = ChildProcess.start(command.redirectErrorStream(true).redirectOutput(Redirect.DISCARD));
    Waiting.until("dev is ready", LIMIT, () -> !dev.isAlive() || ANONYMOUS.isReady());
  }

  @AfterAll
  static void stop() {
    Browser.open("about:blank");
    dev.destroy();
    ChildProcess.awaitExit(dev, LIMIT);
  }

  @Test
  void theButtonLikesAndUnlikes() {
    Browser.takeErrors();
    Browser.open(CONSOLE);
    awaitText("#like", "like · 0");

    Browser.click("#like");
    awaitText("#try", "like · 1", "DELETE /v1/targets/post/42/reactions/like?user=you");
    awaitText("#reactors", "you");
    assertThat(ANONYMOUS.read("42", "you").mine()).containsExactly("like");

    Browser.click("#like");
    awaitText("#like", "like · 0");
    assertThat(Browser.takeErrors()).isEmpty();
  }

  @Test
  void aPageOfAnotherOriginCannotPost() {
    long before = forbidden();
    Browser.open("http://" + HOST + ":" + PORT + "/v1/targets/post/1");

    Browser.run(
        "return fetch(arguments[0], { method: 'POST', mode: 'no-cors' }).then(() => null)",
        CONSOLE + "/admin/reconcile");

    assertThat(forbidden()).isEqualTo(before + 1);
  }

  @ParameterizedTest
  @CsvSource({
    "Host, localhost:9090, 200",
    "Host, [::1]:9090, 200",
    "Host, site.example:9090, 403",
    "Host, localhost.site.example, 403",
    "Origin, https://site.example, 403",
    "Origin, null, 403",
    "Sec-Fetch-Site, none, 200",
    "Sec-Fetch-Site, same-site, 403",
    "Sec-Fetch-Site, cross-site, 403"
  })
  void onlyThisMachinesOwnCallersNeedNoKey(String header, String value, int status) {
    assertThat(ANONYMOUS.withHeader(header, value).status().status()).isEqualTo(status);
  }

  private static long forbidden() {
    return (long) MetricsScrape.of(ANONYMOUS).sum("tallygate_refusals_total", "forbidden");
  }
}

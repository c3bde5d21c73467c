package io.tallygate.ops.console;

import static io.tallygate.testing.Browser.awaitText;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Browser;
import io.tallygate.testing.Client;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.SharedDev;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The console of {@code dev}, which wants no key. */
@Tag("slow")
class DevConsoleTest {
  private static final String CONSOLE = SharedDev.ADMIN_URL;
  private static final Client ANONYMOUS = SharedDev.CLIENT;

  @AfterAll
  static void leave() {
    Browser.open("about:blank");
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
    Browser.open(SharedDev.URL + "/v1/targets/post/1");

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

package io.tallygate.clients;

import static io.tallygate.testing.Browser.awaitNoText;
import static io.tallygate.testing.Browser.awaitText;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Browser;
import io.tallygate.testing.Client;
import io.tallygate.testing.SharedDev;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The TypeScript client in a real browser: the demo of {@code dev}, and the React hook. */
@Tag("slow")
class DemoTest {
  private static final String DEMO = SharedDev.URL + "/demo";
  private static final Client GATEWAY = SharedDev.CLIENT.withType("demo");
  private static final String FEED_CALLS =
      """
      return performance.getEntriesByType('resource')
        .map((entry) => new URL(entry.name).searchParams.getAll('target').join(' '))
        .filter((targets) => targets.includes(arguments[0]));
      """;

  @BeforeEach
  void forgetErrors() {
    Browser.takeErrors();
  }

  @AfterEach
  void closeWindows() {
    var errors = Browser.takeErrors();
    Browser.closeWindows();
    assertThat(errors).isEmpty();
  }

  @Test
  void twoWindowsShowEachOthersTapsAndComments() {
    Browser.open(DEMO);
    awaitText("#user", "guest-");
    String firstUser = Browser.text("#user");
    String first = Browser.openWindow(DEMO);
    awaitText("#user", "guest-");

    Browser.click("#sunrise .like");
    String second = Browser.turnTo(first);
    awaitText("#sunrise .like[aria-pressed=false]", "Like 1");
    Browser.click("#sunrise .like");
    Browser.enter("#sunrise input", "<img src=x> is only text");
    Browser.turnTo(second);

    awaitText("#sunrise .like[aria-pressed=true]", "Like 2");
    awaitText("#sunrise li", firstUser, "<img src=x> is only text");
    awaitText("#sunrise .comments", "Comments 1");
  }

  @Test
  void whatIsDoneOfflineOutlivesAReloadAndCountsOnce() {
    Browser.openWindow(DEMO + "?user=traveller");
    Browser.click("#offline");
    for (int taps = 0; taps < 3; taps++) {
      Browser.click("#bread .like");
    }
    Browser.enter("#bread input", "From the plane");
    awaitText("#queue", "2 waiting");

    Browser.reload();
    awaitText("#bread .like[aria-pressed=true]", "Like 1");
    awaitText("#bread li", "From the plane", "waiting");
    assertThat(GATEWAY.read("bread").count("like")).isZero();
    Browser.click("#offline");

    awaitText("#queue", "Nothing is waiting");
    awaitNoText("#bread ul", "waiting");
    awaitText("#bread ul", "From the plane");
    assertThat(GATEWAY.read("bread").count("like")).isOne();
    awaitText("#bread .comments", "Comments 1");
  }

  @Test
  void twoTabsOfOneUserDoNotOverwriteEachOthersQueue() {
    Browser.openWindow(DEMO + "?user=two-tabs");
    Browser.click("#offline");
    String first = Browser.openWindow(DEMO + "?user=two-tabs");
    Browser.click("#offline");
    Browser.click("#cat .like");
    awaitText("#queue", "1 waiting");
    Browser.turnTo(first);
    Browser.enter("#cat input", "From the other tab");
    awaitText("#queue", "2 waiting");
    Browser.closeWindows();

    Browser.openWindow(DEMO + "?user=two-tabs");

    awaitText("#cat .comments", "Comments 1");
    awaitText("#queue", "Nothing is waiting");
    assertThat(GATEWAY.read("cat", "two-tabs").mine()).containsExactly("like");
  }

  @Test
  void theHookKeepsComponentsInStepAndReadsThemInOneCall() throws IOException {
    Browser.openWindow(DEMO);
    Browser.run(Files.readString(ClientLanguage.TYPESCRIPT.built("build/react-page.js")));
    Waiting.until("the feed is read", Duration.ofSeconds(30), () -> !feedCalls().isEmpty());
    assertThat(feedCalls().get(0)).isEqualTo("post/hook-1 post/hook-2");

    Browser.click("#react button:nth-child(1)");
    awaitText("#react button:nth-child(2)[aria-pressed=true]", "♥ 1");
    SharedDev.CLIENT.react("hook-2", "like", "another");

    awaitText("#react button:nth-child(3)[aria-pressed=false]", "♥ 1");
  }

  private static List<?> feedCalls() {
    return (List<?>) Browser.run(FEED_CALLS, "hook");
  }
}

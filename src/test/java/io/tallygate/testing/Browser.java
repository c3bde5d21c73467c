package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.dev.Loopback;
import io.tallygate.app.dev.Programs;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** One headless Chromium, which runs until the JVM exits. Elements are named by CSS selectors. */
public final class Browser {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final ChromeDriver DRIVER = start();

  private Browser() {}

  public static void open(String url) {
    DRIVER.get(url);
  }

  /** Runs the body of a function in the page, and waits for a promise that it returns. */
  public static Object run(String script, Object... arguments) {
    return DRIVER.executeScript(script, arguments);
  }

  /** Returns an element's visible text, which is empty if the element is hidden or absent. */
  public static String text(String selector) {
    var script =
        """
        const found = document.querySelector(arguments[0]);
        return found?.checkVisibility() ? found.innerText : '';
        """;
    return (String) run(script, selector);
  }

  public static void awaitText(String selector, String... parts) {
    Awaitility.await()
        .atMost(TIMEOUT)
        .pollDelay(Duration.ZERO)
        .untilAsserted(() -> assertThat(text(selector)).as(selector).contains(parts));
  }

  public static void click(String selector) {
    DRIVER.findElement(By.cssSelector(selector)).click();
  }

  /** Replaces what a field holds, and presses Enter. */
  public static void enter(String selector, String text) {
    var field = DRIVER.findElement(By.cssSelector(selector));
    field.clear();
    field.sendKeys(text + "\n");
  }

  /**
   * Returns the console errors since the last call, including anything that the content security
   * policy blocked.
   */
  public static List<String> takeErrors() {
    return DRIVER.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  private static ChromeDriver start() {
    var options =
        new ChromeOptions()
            .setBinary(program("chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
                "--window-size=1280,1400",
                // The sandbox cannot start as root, or where user namespaces are restricted.
                "--no-sandbox",
                "--disable-gpu",
                "--disable-quic",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Loopback.HOST);
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
    var service =
        new ChromeDriverService.Builder().usingDriverExecutable(program("chromedriver")).build();
    var driver = new ChromeDriver(service, options);
    Cleanup.<AutoCloseable>atExit(driver::quit);
    return driver;
  }

  private static File program(String... names) {
    return Programs.find(names)
        .orElseThrow(() -> new AssertionError("Found no " + names[0] + ": bin/test installs it"))
        .toFile();
  }
}

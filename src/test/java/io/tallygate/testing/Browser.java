package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.dev.Loopback;
import io.tallygate.app.dev.Programs;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** One headless Chromium, which runs until the JVM exits. Elements are named by CSS selectors. */
public final class Browser {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_TABS = 80;
  private static final Path DOWNLOADS = Cleanup.temporaryFolder();
  private static final ChromeDriver DRIVER = start();

  private Browser() {}

  public static void open(String url) {
    DRIVER.get(url);
  }

  /** Opens another window and turns to it. Returns the name of the window before. */
  public static String openWindow(String url) {
    String before = DRIVER.getWindowHandle();
    DRIVER.switchTo().newWindow(WindowType.WINDOW).get(url);
    return before;
  }

  /** Turns to this window, and returns the name of the window before. */
  public static String turnTo(String window) {
    String before = DRIVER.getWindowHandle();
    DRIVER.switchTo().window(window);
    return before;
  }

  /** Leaves one blank window. */
  public static void closeWindows() {
    var windows = List.copyOf(DRIVER.getWindowHandles());
    windows.stream().skip(1).forEach(window -> DRIVER.switchTo().window(window).close());
    DRIVER.switchTo().window(windows.get(0)).get("about:blank");
  }

  public static void reload() {
    DRIVER.navigate().refresh();
  }

  public static void back() {
    DRIVER.navigate().back();
  }

  /** Makes the page this wide, in CSS pixels. 0 gives it the whole window again. */
  public static void setWidth(int width) {
    DRIVER.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", width * 2, "deviceScaleFactor", 0, "mobile", false));
  }

  /** Returns where a download of this name is, once it is complete. */
  public static Path awaitDownload(String name) {
    Path file = DOWNLOADS.resolve(name);
    Waiting.until(name + " is downloaded", TIMEOUT, () -> file.toFile().length() > 0);
    return file;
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

  public static void awaitNoText(String selector, String part) {
    Waiting.until(selector + " lacks " + part, TIMEOUT, () -> !text(selector).contains(part));
  }

  /** Waits until the page has had two more replies from URLs with this part, and so drawn one. */
  public static void awaitRefresh(String urlPart) {
    run(
        """
        let replies = 0;
        return new Promise((done) => new PerformanceObserver((list) => {
          replies += list.getEntries().filter((entry) => entry.name.includes(arguments[0])).length;
          if (replies >= 2) done();
        }).observe({ type: 'resource' }));
        """,
        urlPart);
  }

  /** Types into whatever has the focus. */
  public static void press(CharSequence... keys) {
    new Actions(DRIVER).sendKeys(keys).perform();
  }

  /** Presses Tab, or Shift and Tab, until the control with this text or label has the focus. */
  public static void tabTo(String within, String label) {
    var script =
        """
        const wanted = [...document.querySelectorAll(`${arguments[0]} :is(a, button, input, select)`)]
          .find((each) => (each.ariaLabel ?? each.textContent) === arguments[1] && each.checkVisibility());
        if (!wanted) return 'absent';
        if (wanted === document.activeElement) return 'here';
        const order = document.activeElement.compareDocumentPosition(wanted);
        return order & Node.DOCUMENT_POSITION_FOLLOWING ? 'later' : 'earlier';
        """;
    Waiting.until(label + " is there", TIMEOUT, () -> !run(script, within, label).equals("absent"));
    for (int tabs = 0; tabs < MAX_TABS; tabs++) {
      Object place = run(script, within, label);
      if (place.equals("here")) {
        return;
      } else if (place.equals("later")) {
        press(Keys.TAB);
      } else {
        new Actions(DRIVER).keyDown(Keys.SHIFT).sendKeys(Keys.TAB).keyUp(Keys.SHIFT).perform();
      }
    }
    throw new AssertionError("Tab does not reach " + label + " in " + within);
  }

  /** Follows a link or presses a button, by keyboard alone. */
  public static void activate(String within, String label) {
    tabTo(within, label);
    press(Keys.ENTER);
  }

  public static void hover(String selector) {
    new Actions(DRIVER).moveToElement(DRIVER.findElement(By.cssSelector(selector))).perform();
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
    options.setExperimentalOption(
        "prefs", Map.of("download.default_directory", DOWNLOADS.toString()));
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

package io.tallygate.platform.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds the alert rules, the dashboard and their docs to the product and to each other. */
@Tag("slow")
class AlertsTest {
  private static final Path FOLDER = Path.of("k8s", "components", "alerts");
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final ObjectMapper YAML = new YAMLMapper();

  /** A metric, and perhaps its matchers. */
  private static final Pattern SELECTOR =
      Pattern.compile("\\b((?:tallygate|jvm|process|system)_\\w+)(\\{[^}]*})?");

  private static final Pattern EQUALITY = Pattern.compile("\\w+=\"[^\"]*\"");

  private final JsonNode spec = YAML.readTree(FOLDER.resolve("rules.yaml").toFile()).get("spec");
  private final JsonNode dashboard =
      new ObjectMapper().readTree(FOLDER.resolve("dashboard.json").toFile());
  private final Path scratch = Cleanup.temporaryFolder();

  AlertsTest() throws IOException {}

  @Test
  void everyAlertFiresAndKeepsQuietAsItsTestSays() throws IOException {
    YAML.writeValue(scratch.resolve("spec.yaml").toFile(), spec);
    var tests = Files.copy(FOLDER.resolve("rules-test.yaml"), scratch.resolve("tests.yaml"));

    promtool("test", "rules", tests.toString());

    assertThat(YAML.readTree(tests.toFile()).findValuesAsText("alertname"))
        .hasSameElementsAs(spec.findValuesAsText("alert"));
  }

  @Test
  void everyQueryOfTheDashboardParses() throws IOException {
    var queries =
        dashboard.findValuesAsText("expr").stream()
            .map(query -> query.replace("$__rate_interval", "1m"))
            .toList();
    var file = scratch.resolve("panels.yaml");
    var rules =
        Streams.mapWithIndex(
            queries.stream(), (query, n) -> Map.of("record", "panel" + n, "expr", query));
    YAML.writeValue(
        file.toFile(),
        Map.of("groups", List.of(Map.of("name", "panels", "rules", rules.toList()))));

    assertThat(promtool("check", "rules", file.toString()))
        .contains(queries.size() + " rules found");
  }

  @Test
  void everyAlertLinksToItsEntryInTheRunbook() throws IOException {
    var links =
        Files.readAllLines(Path.of("docs", "runbook.md")).stream()
            .filter(line -> line.startsWith("## "))
            .map(heading -> link(heading.substring(3)))
            .toList();

    assertThat(spec.findValuesAsText("runbook"))
        .isNotEmpty()
        .isEqualTo(spec.findValuesAsText("alert").stream().map(AlertsTest::link).toList())
        .isEqualTo(links);
  }

  @Test
  void everyMetricAndLabelThatTheyNameIsInAScrape() {
    var scrape = scrapeAfterACollection();

    var selectors =
        Stream.of(spec, dashboard)
            .flatMap(file -> file.findValuesAsText("expr").stream())
            .flatMap(query -> SELECTOR.matcher(query).results());

    assertThat(selectors.toList())
        .isNotEmpty()
        .filteredOn(
            selector -> scrape.series(selector.group(1)).noneMatch(line -> matches(selector, line)))
        .extracting(MatchResult::group)
        .isEmpty();
  }

  @Test
  void theDocsListEveryMetricOfOurOwn() throws IOException {
    var documented = SELECTOR.matcher(Files.readString(Path.of("docs", "monitoring.md"))).results();
    var scraped =
        Pattern.compile("# TYPE (tallygate_\\w+)")
            .matcher(MetricsScrape.of(AllKindsFixture.FIRST).text())
            .results()
            .map(type -> type.group(1).replaceFirst("_max$", ""));

    assertThat(documented.map(MatchResult::group)).hasSameElementsAs(scraped.toList());
  }

  /** Pauses have no series before the first, so this makes garbage until there is one. */
  private static MetricsScrape scrapeAfterACollection() {
    AllKindsFixture.FIRST.read("scraped");
    Waiting.until(
        "the collector has run",
        LIMIT,
        () -> MetricsScrape.of(AllKindsFixture.FIRST).sum("jvm_gc_pause_seconds_count") > 0);
    return MetricsScrape.of(AllKindsFixture.FIRST);
  }

  private static boolean matches(MatchResult selector, String line) {
    return EQUALITY
        .matcher(selector.group())
        .results()
        .allMatch(label -> line.contains(label.group()));
  }

  private static String link(String alert) {
    return "docs/runbook.md#" + Ascii.toLowerCase(alert);
  }

  private static String promtool(String... arguments) {
    var program =
        Programs.find("promtool")
            .orElseThrow(() -> new AssertionError("Found no promtool: bin/test installs it"));
    var words = Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).toList();
    var result = ChildProcess.run(new ProcessBuilder(words), LIMIT);
    assertThat(result.exitCode()).as(result.out() + result.err()).isZero();
    return result.out();
  }
}

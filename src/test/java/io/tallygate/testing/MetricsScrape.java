package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;

/** The text of {@code /metrics}, fetched without a key. */
public record MetricsScrape(String text) {
  public static MetricsScrape of(Client client) {
    var reply = client.withBearer(null).admin("GET", "/metrics");
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return new MetricsScrape(reply.text());
  }

  /** Returns the lines of a metric that have all these label values. */
  public Stream<String> series(String name, String... labelValues) {
    return text.lines()
        .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
        .filter(line -> Stream.of(labelValues).allMatch(value -> line.contains('"' + value + '"')));
  }

  public double sum(String name, String... labelValues) {
    return series(name, labelValues)
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}

package io.tallygate.ops.summary;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.tallygate.model.Counter;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One day's summary. Its JSON is stored, shown and sent, so the field names must not change.
 *
 * @param day the UTC date on which its reconcile was due
 */
@JsonIgnoreProperties(value = "text", allowGetters = true)
record DailySummary(String day, Reconcile reconcile, DeadLetters deadLetters, List<Line> counters) {
  record Reconcile(String state, long checked, long repaired) {}

  record DeadLetters(long total, long inLastDay) {}

  /**
   * The numbers of one counter.
   *
   * @param change how much the total changed since the previous summary, if that had this counter
   * @param targets how many targets have a count other than zero
   * @param rising the largest gains in 24 hours; null unless the counter is trending
   */
  record Line(
      String type,
      String counter,
      BigInteger total,
      @Nullable BigInteger change,
      long targets,
      List<Place> top,
      @Nullable List<Place> rising) {}

  record Place(String id, long count) {}

  @Nullable BigInteger totalOf(Counter counter) {
    return counters.stream()
        .filter(line -> line.type.equals(counter.type()) && line.counter.equals(counter.name()))
        .map(Line::total)
        .findAny()
        .orElse(null);
  }

  /** The text that a chat shows. It has no ids, because a chat could read them as markup. */
  @JsonProperty
  String text() {
    return String.format(
        Locale.ROOT,
        "Tallygate, %s. Reconcile %s: %,d checked, %,d repaired. Dead letters: %,d.\n%s",
        day,
        reconcile.state,
        reconcile.checked,
        reconcile.repaired,
        deadLetters.total,
        counters.stream().map(DailySummary::text).collect(joining("\n")));
  }

  private static String text(Line line) {
    String change = line.change == null ? "" : String.format(Locale.ROOT, " (%+,d)", line.change);
    return String.format(Locale.ROOT, "%s.%s: %,d%s", line.type, line.counter, line.total, change);
  }
}

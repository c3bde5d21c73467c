package io.tallygate.bench;

import com.google.errorprone.annotations.FormatMethod;
import io.tallygate.bench.Comparison.Round;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Lays out the results as a table, with two rows for each case. */
final class Report {
  private static final String ROW = "%-20s %-11s %8s %7s %7s %7s %8s %8s %8s  %s";

  private Report() {}

  static String heading() {
    return format("%-66s%s%n", "", "CPU microseconds/request")
        + format(
            ROW,
            "case",
            "server",
            "req/s",
            "p50 ms",
            "p99 ms",
            "failed",
            "gateway",
            "Redis",
            "Postgres",
            "ratio (worst, best)");
  }

  static String rows(BenchCase measured, Comparison result) {
    var median = result.median();
    var ratio =
        format("%.2f (%.2f, %.2f)", median.ratio(), result.worst().ratio(), result.best().ratio());
    return row(
            measured.toString(),
            result.subject(),
            median.subject(),
            result.failed(Round::subject),
            ratio)
        + System.lineSeparator()
        + row("", result.baseline(), median.baseline(), result.failed(Round::baseline), "");
  }

  static String note(BenchCase measured, String text) {
    return format("%-20s %s", measured, text);
  }

  /** Returns the median of a value over the runs, with its minimum and maximum in brackets. */
  static <T> String spread(List<T> runs, ToDoubleFunction<T> value) {
    var sorted = runs.stream().mapToDouble(value).sorted().toArray();
    return format(
        "%,.2f (%,.2f, %,.2f)", sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
  }

  static String number(long value) {
    return format("%,d", value);
  }

  private static String millis(long micros) {
    return micros == 0 ? "-" : format("%.2f", micros / 1e3);
  }

  private static String row(String label, String server, TimedRun run, long failed, String ratio) {
    return format(
            ROW,
            label,
            server,
            format("%,.0f", run.rate()),
            millis(run.answers().p50Micros()),
            millis(run.answers().p99Micros()),
            failed,
            cpu(run, 0),
            cpu(run, 1),
            cpu(run, 2),
            ratio)
        .stripTrailing();
  }

  private static String cpu(TimedRun run, int server) {
    var micros = run.cpuMicrosPerRequest();
    return server < micros.size() && micros.get(server) > 0
        ? format("%.1f", micros.get(server))
        : "-";
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}

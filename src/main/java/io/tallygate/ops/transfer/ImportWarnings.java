package io.tallygate.ops.transfer;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the things that an import did and its operator may not expect. Safe from any thread. */
final class ImportWarnings {
  enum Warning {
    NO_TIME("Reactions with no 'at', dated 1970"),
    NO_ZONE("Times with no offset, read as UTC (see --time-zone)"),
    SMALL_TIME("Times that are in 1970 as milliseconds, and may be meant as seconds or dates"),
    SPACED_ID("Ids that start or end with a space, kept as they are"),
    TRIMMED_ID("Ids trimmed because their row's type or counter is padded too"),
    COMMENTS("Counts of comments, skipped"),
    BELOW_LISTED("Totals below the number of their reactions, which stands instead"),
    ON_TOP("Counts with an earlier starting value, to which these reactions add"),
    WRITTEN("Exact counters that were written before, left alone");

    private final String text;

    Warning(String text) {
      this.text = text;
    }
  }

  private record Seen(long times, @Nullable SourceLine example) {
    String describe(Warning warning) {
      return warning.text + ": " + times + (example == null ? "." : ", such as " + example + ".");
    }
  }

  private final Map<Warning, Seen> seen = new EnumMap<>(Warning.class);

  synchronized void add(Warning warning, @Nullable SourceLine line) {
    Seen before = seen.getOrDefault(warning, new Seen(0, line));
    seen.put(warning, new Seen(before.times() + 1, before.example()));
  }

  synchronized List<String> lines() {
    return seen.entrySet().stream().map(each -> each.getValue().describe(each.getKey())).toList();
  }
}

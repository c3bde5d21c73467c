package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;
import static java.util.Objects.requireNonNullElse;

import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.CounterName;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.CounterOptions.Readers;
import io.tallygate.model.CounterOptions.Writers;
import io.tallygate.model.Rollup;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of one counter, as the file declares them under {@code types.<type>.<counter>}. */
record CounterSection(
    @Setting(required = true) CounterKind kind,
    @Setting String group,
    @Setting(byDefault = "service") Writers write,
    @Setting @Nullable Readers read,
    @Setting(byDefault = "service") ListReaders list,
    @Setting boolean durable,
    @Setting boolean trending,
    @Setting boolean top,
    @Setting(min = "1d", max = "3660d") @Nullable Duration history,
    @Setting boolean events,
    @Setting boolean ownerMayReset,
    @Setting(byDefault = "true") boolean self,
    @Setting(min = "1s", max = "7d") @Nullable Duration oncePer,
    @Setting(min = "1") int writesPerHour,
    @Setting List<String> given,
    @Setting List<String> received,
    @Setting String likes) {

  enum ListReaders {
    PUBLIC,
    SERVICE
  }

  CounterSection {
    if (!group.isEmpty()) {
      require(kind == CounterKind.REACTION, "group", group, "only a reaction has a group");
      require(TypesSection.isName(group), "group", group, TypesSection.NAME_RULE);
    }
    if (kind != CounterKind.EXACT) {
      require(!ownerMayReset, "ownerMayReset", true, "only an exact counter can be reset");
    }
    require(self || kind == CounterKind.REACTION, "self", false, "only a reaction has this option");
    if (oncePer == null) {
      require(write != Writers.ANYONE, "write", "anyone", "that needs a tally with oncePer");
    } else if (kind != CounterKind.TALLY) {
      throw new SettingsException("oncePer", " is set: only a tally has this option");
    }
    require(
        likes.isEmpty() || kind == CounterKind.COMMENTS,
        "likes",
        likes,
        "only comments have this option");
    if (history != null && !history.equals(Duration.ofDays(history.toDays()))) {
      throw new SettingsException("history", " is not a whole number of days, such as 400d");
    }
    boolean hasSources = !given.isEmpty() || !received.isEmpty();
    if (kind == CounterKind.ROLLUP) {
      require(hasSources, "kind", "rollup", "name its counters in given or received");
      require(
          write == Writers.SERVICE
              && !durable
              && !trending
              && history == null
              && !events
              && writesPerHour == 0,
          "kind",
          "rollup",
          "nobody writes to it, so it has no write, writesPerHour, durable, trending, history or events");
    } else if (hasSources) {
      throw new SettingsException(
          given.isEmpty() ? "received" : "given", " is set: only a rollup has this option");
    }
  }

  /** Who sees the count if nothing else decides it. */
  Readers readers() {
    return requireNonNullElse(read, kind == CounterKind.EXACT ? Readers.SERVICE : Readers.PUBLIC);
  }

  Counter toCounter(
      String type,
      String name,
      Readers readers,
      Rollup rollup,
      @Nullable CounterName likesCounter) {
    var options =
        new CounterOptions(
            write,
            readers,
            list == ListReaders.PUBLIC,
            durable,
            trending,
            top,
            history == null ? 0 : (int) history.toDays(),
            events,
            ownerMayReset,
            self,
            oncePer,
            writesPerHour,
            rollup,
            likesCounter);
    return Counter.of(type, name, kind, group.isEmpty() ? name : group, options);
  }
}

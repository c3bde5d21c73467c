package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;

import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.CounterOptions.Readers;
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
    @Setting boolean events,
    @Setting boolean ownerMayReset) {

  enum Writers {
    USERS,
    SERVICE
  }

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
  }

  Counter toCounter(String type, String name) {
    var options =
        new CounterOptions(
            write == Writers.USERS,
            read == null ? CounterOptions.defaultsOf(kind).read() : read,
            list == ListReaders.PUBLIC,
            durable,
            trending,
            events,
            ownerMayReset);
    return Counter.of(type, name, kind, group.isEmpty() ? name : group, options);
  }
}

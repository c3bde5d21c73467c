package io.tallygate.config;

import java.util.List;
import java.util.Map;

/** The {@code TALLYGATE_} variables, which override the file. An empty one counts as unset. */
final class Environment {
  private final Map<String, String> variables;

  Environment(Map<String, String> variables) {
    this.variables = variables;
  }

  Value value(String variable) {
    String name = "TALLYGATE_" + variable;
    return Value.of(name, variables.getOrDefault(name, ""));
  }

  /** Finds a secret in the variable or its _FILE form, or else at the key or its File form. */
  Value secret(String variable, Section section, String key) {
    Value secret = inlineOrStored(value(variable), value(variable + "_FILE"));
    return secret.isGiven()
        ? secret
        : inlineOrStored(section.list(key), section.value(key + "File"));
  }

  /** As {@link #secret}, but a YAML list at the key gives a secret for each item. */
  List<Value> secrets(String variable, Section section, String key) {
    Value secret = secret(variable, section, key);
    if (section.holdsList(key) && secret.name().equals(section.list(key).name())) {
      return section.values(key).stream().map(Value::asSecret).toList();
    }
    return secret.isGiven() ? List.of(secret) : List.of();
  }

  private static Value inlineOrStored(Value inline, Value location) {
    if (!location.isGiven()) {
      return inline.asSecret();
    }
    if (inline.isGiven()) {
      throw new SettingsException(
          inline.name() + " and " + location.name() + " are both set: choose one");
    }
    // The path is hidden too: a common slip is to put the secret itself there.
    return contentOf(location.asSecret());
  }

  private static Value contentOf(Value location) {
    String text = location.fileContent();
    if (text.isBlank()) {
      throw location.invalid("the file is empty");
    }
    return Value.of(location.name(), text).asSecret();
  }
}

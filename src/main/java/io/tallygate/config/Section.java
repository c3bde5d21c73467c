package io.tallygate.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A mapping in the settings file, which knows its dotted path. An absent one has no keys. */
final class Section {
  static final Section EMPTY = new Section("", MissingNode.getInstance());

  private static final Pattern NEAR_SECRETS =
      Pattern.compile(
          "(?i)^(?!types\\.).*(key|secret|pass|pwd|token|auth|ur[il]|dsn|service|admin|jwt|postgres|redis|hook)");
  private static final int LONGEST_SHOWN = 15;

  private final String path;
  private final JsonNode node;

  Section(String path, JsonNode node) {
    this.path = path;
    this.node = node;
  }

  String path() {
    return path;
  }

  List<String> keys() {
    return ImmutableList.copyOf(node.fieldNames());
  }

  Section allowOnly(String... known) {
    for (String key : keys()) {
      if (!List.of(known).contains(key)) {
        throw new SettingsException(
            pathOf(key)
                + " is not a setting"
                + shownValue(key)
                + ": expected one of "
                + String.join(", ", known));
      }
    }
    return this;
  }

  /** An unknown key may be a misspelt secret's, so only a value that can hardly be one is shown. */
  private String shownValue(String key) {
    String text = node.path(key).asText("");
    return text.isEmpty()
            || text.length() > LONGEST_SHOWN
            || NEAR_SECRETS.matcher(pathOf(key)).find()
        ? ""
        : " (set to " + TextNode.valueOf(text) + ")";
  }

  /** Whether the key holds text or a list, where a section may have been expected. */
  boolean holdsValue(String key) {
    return node.path(key).isTextual() || node.path(key).isArray();
  }

  Section section(String key) {
    if (holdsValue(key)) {
      throw new SettingsException(pathOf(key) + " must hold settings of the form name: value");
    }
    return new Section(pathOf(key), node.path(key));
  }

  Value value(String key) {
    return Value.of(pathOf(key), text(key, node.path(key)));
  }

  /** Reads a list, or a single value, as comma-separated text. */
  Value list(String key) {
    if (!node.path(key).isArray()) {
      return value(key);
    }
    var items = node.path(key).valueStream().map(item -> text(key, item)).toList();
    return Value.of(pathOf(key), String.join(",", items));
  }

  boolean holdsList(String key) {
    return node.path(key).isArray();
  }

  /** Reads a list, or a single value, without splitting anything at commas. */
  List<Value> values(String key) {
    Stream<JsonNode> items =
        holdsList(key) ? node.path(key).valueStream() : Stream.of(node.path(key));
    return items
        .map(item -> Value.of(pathOf(key), text(key, item)))
        .filter(Value::isGiven)
        .toList();
  }

  private String text(String key, JsonNode value) {
    if (value.isContainerNode()) {
      throw new SettingsException(pathOf(key) + " must be a single value, not a list or mapping");
    }
    return value.asText("");
  }

  private String pathOf(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }
}

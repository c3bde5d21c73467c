package io.tallygate.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the YAML file into sections.
 *
 * <p>Every scalar stays the text that was written, so that YAML's guesses cannot turn the key
 * {@code 007} into 7. Errors give a line's number but never quote it, as it may hold a secret.
 */
final class SettingsFile {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final Value location;
  private final YAMLParser yaml;

  private SettingsFile(Value location, YAMLParser yaml) {
    this.location = location;
    this.yaml = yaml;
  }

  static Section read(Value location) {
    try (var text = new UnicodeReader(Files.newInputStream(location.readableFile()));
        var yaml = new YAMLFactory().createParser(text)) {
      return new SettingsFile(location, yaml).document();
    } catch (IOException e) {
      throw location.invalid(explain(e));
    }
  }

  private Section document() throws IOException {
    if (yaml.nextToken() == null) {
      return Section.EMPTY;
    }
    JsonNode root = node("");
    if (!root.isObject() && !root.isNull()) {
      throw invalid("expected settings of the form name: value");
    }
    while (yaml.nextToken() != null) {
      if (!yaml.getText().isEmpty()) {
        throw invalid("a second document starts here; the file may hold only one");
      }
    }
    return new Section("", root);
  }

  private JsonNode node(String path) throws IOException {
    if (yaml.isCurrentAlias()) {
      throw invalid("YAML aliases are not supported; write the value out, in quotes if it has a *");
    }
    return switch (yaml.currentToken()) {
      case START_OBJECT -> mapping(path);
      case START_ARRAY -> sequence(path);
      case VALUE_NULL -> NODES.nullNode();
      default -> yaml.getText().isEmpty() ? NODES.nullNode() : NODES.textNode(yaml.getText());
    };
  }

  private JsonNode mapping(String prefix) throws IOException {
    var mapping = NODES.objectNode();
    for (String key = yaml.nextFieldName(); key != null; key = yaml.nextFieldName()) {
      if (mapping.has(key)) {
        throw invalid(prefix + key + " is given twice");
      }
      yaml.nextToken();
      mapping.set(key, node(prefix + key + "."));
    }
    return mapping;
  }

  private JsonNode sequence(String path) throws IOException {
    var sequence = NODES.arrayNode();
    while (yaml.nextToken() != JsonToken.END_ARRAY) {
      sequence.add(node(path));
    }
    return sequence;
  }

  private SettingsException invalid(String reason) {
    return location.invalid("line " + yaml.currentTokenLocation().getLineNr() + ": " + reason);
  }

  private static String explain(IOException failure) {
    if (failure.getCause() instanceof MarkedYAMLException syntax) {
      return "line " + (syntax.getProblemMark().getLine() + 1) + ": " + syntax.getProblem();
    }
    if (Throwables.getRootCause(failure) instanceof CharacterCodingException) {
      return "the file is not UTF-8 text";
    }
    return failure instanceof JsonProcessingException
        ? "the file is not valid YAML"
        : "the file cannot be read: " + failure.getMessage();
  }
}

package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import com.google.common.base.Throwables;
import com.google.common.io.CharStreams;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the YAML file into a tree in which every scalar is the text that was written.
 *
 * <p>Jackson's {@code readTree} would turn the key {@code 007} into 7 and an alias into its name,
 * and its errors quote the line, which may hold a secret. Errors here give only the line's number.
 */
record SettingsFile(YAMLParser yaml) {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** Web pages keep YAML's layout with spaces that YAML takes for part of a name. */
  private static final Pattern FOREIGN_SPACE =
      Pattern.compile("[ \\t-]*(?:[\\w.-]+: *)?[\\p{Zs}&&[^ ]]");

  static ObjectNode read(String path) {
    try (var text = new UnicodeReader(Files.newInputStream(ValueParsers.readableFile(path)));
        var yaml = new YAMLFactory().createParser(checkLayout(CharStreams.toString(text)))) {
      return new SettingsFile(yaml).document();
    } catch (IOException e) {
      throw new SettingsException(explain(e));
    }
  }

  /** An empty file is more often a failed copy than a wish for the defaults. */
  private static String checkLayout(String text) {
    require(!text.isBlank(), "the file is empty; to use the defaults, unset the variable");
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      require(
          !FOREIGN_SPACE.matcher(lines.get(i)).lookingAt(),
          "line " + (i + 1) + ": has a no-break space, as from a web page; type plain spaces");
    }
    return text;
  }

  private ObjectNode document() throws IOException {
    JsonNode root = yaml.nextToken() == null ? NODES.nullNode() : node("");
    check(root.isObject() || root.isNull(), "expected settings of the form name: value");
    while (yaml.nextToken() != null) {
      check(yaml.getText().isEmpty(), "a second document starts here; the file may hold only one");
    }
    return root instanceof ObjectNode settings ? settings : NODES.objectNode();
  }

  private JsonNode node(String prefix) throws IOException {
    String advice = "write the value out, in quotes if it has a *";
    check(!yaml.isCurrentAlias(), "YAML aliases are not supported; " + advice);
    String text = yaml.hasToken(JsonToken.VALUE_NULL) ? "" : yaml.getText().strip();
    return switch (yaml.currentToken()) {
      case START_OBJECT -> mapping(prefix);
      case START_ARRAY -> sequence(prefix);
      default -> text.isEmpty() ? NODES.nullNode() : NODES.textNode(text);
    };
  }

  private JsonNode mapping(String prefix) throws IOException {
    var mapping = NODES.objectNode();
    for (String key = yaml.nextFieldName(); key != null; key = yaml.nextFieldName()) {
      check(!mapping.has(key), prefix + key + " is given twice");
      yaml.nextToken();
      mapping.set(key, node(prefix + key + "."));
    }
    return mapping;
  }

  private JsonNode sequence(String prefix) throws IOException {
    var sequence = NODES.arrayNode();
    while (yaml.nextToken() != JsonToken.END_ARRAY) {
      sequence.add(node(prefix));
    }
    return sequence;
  }

  private void check(boolean valid, String reason) {
    require(valid, "line " + yaml.currentTokenLocation().getLineNr() + ": " + reason);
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

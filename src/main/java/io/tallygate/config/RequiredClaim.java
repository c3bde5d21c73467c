package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * A claim that a token must have, with one of these values.
 *
 * @param path the names of the objects that enclose the claim, and then its own name
 * @param values as the settings file spells them, so {@code false} is text
 */
public record RequiredClaim(List<String> path, List<String> values) {

  /** A nested claim is written as a nested mapping, because a claim's name may contain dots. */
  record Section(@JsonValue ObjectNode claims) implements Setting.Builder {
    @Override
    public List<RequiredClaim> build() {
      return claims.isEmpty() ? List.of() : flatten(List.of(), claims).toList();
    }
  }

  private static Stream<RequiredClaim> flatten(List<String> path, JsonNode node) {
    if (node.isObject() && !node.isEmpty()) {
      return node.propertyStream()
          .flatMap(claim -> flatten(append(path, claim.getKey()), claim.getValue()));
    }
    String key = String.join(".", path);
    List<String> values = SettingDeserializer.items(key, node, "").toList();
    require(!values.isEmpty(), key, "", "expected the value that a token must have, or a list");
    return Stream.of(new RequiredClaim(path, values));
  }

  private static List<String> append(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}

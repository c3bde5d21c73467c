package io.tallygate.config;

import static io.tallygate.config.SettingsException.parsing;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one {@link Setting}: a single value, a list, or a section. */
final class SettingDeserializer extends JsonDeserializer<Object> {
  private final Setting setting;
  private final JavaType type;

  SettingDeserializer(Setting setting, JavaType type) {
    this.setting = setting;
    this.type = type;
  }

  @Override
  public @Nullable Object deserialize(JsonParser parser, DeserializationContext context)
      throws IOException {
    return read(context.readTree(parser), context);
  }

  /** Jackson calls this for a key that is absent or has no value, to get the default. */
  @Override
  public @Nullable Object getNullValue(DeserializationContext context) throws JsonMappingException {
    try {
      return read(context.getNodeFactory().nullNode(), context);
    } catch (IOException | SettingsException e) {
      throw e instanceof JsonMappingException nested
          ? nested
          : JsonMappingException.from(context, "", e);
    }
  }

  private @Nullable Object read(JsonNode node, DeserializationContext context) throws IOException {
    JsonNode section = node.isNull() ? context.getNodeFactory().objectNode() : node;
    if (setting.builder() != Setting.Builder.class) {
      return context.readTreeAsValue(section, setting.builder()).build();
    }
    if (type.hasRawClass(List.class)) {
      Class<?> itemType = type.getContentType().getRawClass();
      return items("", node, setting.separators()).map(item -> parse(itemType, item)).toList();
    }
    if (!ValueParsers.supports(type.getRawClass())) {
      return context.readTreeAsValue(section, type);
    }
    // Every secret may be written as a list, which stands for its items joined by commas.
    String given =
        type.hasRawClass(Secret.class) ? items("", node, "").collect(joining(",")) : text("", node);
    String text = given.isEmpty() ? setting.byDefault() : given;
    return text.isEmpty() && !setting.required()
        ? ValueParsers.emptyValue(type.getRawClass())
        : parse(type.getRawClass(), text);
  }

  private Object parse(Class<?> valueType, String text) {
    return parsing("", text, given -> ValueParsers.parse(valueType, given, setting));
  }

  /** Accepts a single value in place of a list, and splits each item at the separators. */
  static Stream<String> items(String key, JsonNode node, String separators) {
    var splitter = Splitter.on(CharMatcher.anyOf(separators)).trimResults().omitEmptyStrings();
    Stream<JsonNode> items = node.isArray() ? node.valueStream() : Stream.of(node);
    return items.flatMap(item -> splitter.splitToStream(text(key, item)));
  }

  static String text(String key, JsonNode node) {
    if (node.isContainerNode()) {
      throw new SettingsException(key, " must be a single value, not a list or mapping");
    }
    return node.asText("");
  }
}

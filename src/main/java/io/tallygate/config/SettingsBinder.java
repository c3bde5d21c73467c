package io.tallygate.config;

import static io.tallygate.config.SettingsException.invalid;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.PropertyBindingException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterators;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds a tree of settings to records, and turns Jackson's errors into messages for operators. */
final class SettingsBinder {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setAnnotationIntrospector(new SettingIntrospector())
          .registerModule(new SimpleModule().setDeserializerModifier(new UnknownKeysFirst()))
          .enable(DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES);

  private static final Pattern MAY_BE_SECRET =
      Pattern.compile(
          "(?i)^(?!types\\.).*(key|secret|pass|pwd|token|auth|ur[il]|dsn|service|admin|jwt|postgres|redis|hook)");
  private static final int MAX_QUOTED_LENGTH = 15;

  private SettingsBinder() {}

  /** Binds a tree or a map. An error names a setting by its origin, or else by its dotted path. */
  static <T> T bind(Object settings, Class<T> type, Map<String, String> origins) {
    JsonNode tree = MAPPER.valueToTree(settings);
    try {
      return MAPPER.treeToValue(tree, type);
    } catch (JsonMappingException e) {
      throw explain(e, tree).withKey(path -> origins.getOrDefault(path, path));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private static SettingsException explain(JsonMappingException failure, JsonNode tree) {
    var keys =
        failure.getPath().stream().map(JsonMappingException.Reference::getFieldName).toList();
    String path = String.join(".", keys);
    if (Throwables.getRootCause(failure) instanceof SettingsException cause) {
      return cause.withKey(key -> path.isEmpty() || key.isEmpty() ? path + key : path + "." + key);
    }
    JsonNode value = tree;
    for (String key : keys) {
      value = value.path(key);
    }
    if (failure instanceof PropertyBindingException unknown) {
      String section = path.substring(0, path.length() - unknown.getPropertyName().length());
      String hint =
          quoteIfHarmless(path, value) + ": expected one of " + knownKeys(section, unknown);
      return new SettingsException(path, " is not a setting" + hint);
    }
    if (!(failure instanceof MismatchedInputException)) {
      throw new IllegalStateException("Cannot bind the setting " + path, failure);
    }
    if (path.startsWith("types.")) {
      Object written = value.isTextual() ? value.asText() : value;
      return invalid(path, written, "declare counters in the form like: { kind: reaction }");
    }
    return new SettingsException(path, " must hold settings of the form name: value");
  }

  /** An unknown key may be a misspelt secret, so its value is quoted only if that is unlikely. */
  private static String quoteIfHarmless(String path, JsonNode value) {
    int length = value.asText("").length();
    boolean hidden = length > MAX_QUOTED_LENGTH || MAY_BE_SECRET.matcher(path).find();
    return hidden || length == 0 ? "" : " (set to " + value + ")";
  }

  private static String knownKeys(String section, PropertyBindingException failure) {
    return failure.getKnownPropertyIds().stream()
        .map(key -> SettingsSource.isSecret(section + key) ? key + ", " + key + "File" : "" + key)
        .sorted()
        .collect(Collectors.joining(", "));
  }

  private static final class SettingIntrospector extends JacksonAnnotationIntrospector {
    @Override
    public @Nullable Object findDeserializer(Annotated component) {
      Setting setting = component.getAnnotation(Setting.class);
      return setting == null ? null : new SettingDeserializer(setting, component.getType());
    }
  }

  /**
   * Jackson reports an unknown key only after it has built the record, so a misspelt {@code kind}
   * would be called missing. With an explicit list of keys, it refuses any other at once.
   */
  private static final class UnknownKeysFirst extends BeanDeserializerModifier {
    @Override
    public BeanDeserializerBuilder updateBuilder(
        DeserializationConfig config, BeanDescription record, BeanDeserializerBuilder builder) {
      // A component without @Setting is not a key of the file, so errors must not offer it.
      Iterators.removeIf(builder.getProperties(), key -> key.getAnnotation(Setting.class) == null);
      builder.getProperties().forEachRemaining(key -> builder.addIncludable(key.getName()));
      return builder;
    }
  }
}

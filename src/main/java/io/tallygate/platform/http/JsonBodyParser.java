package io.tallygate.platform.http;

import static io.tallygate.model.ProblemException.badRequest;
import static io.tallygate.model.ProblemException.quote;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.common.base.CharMatcher;
import io.tallygate.model.ProblemException;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds a JSON body to a record, or throws a {@link ProblemException} that names the field at
 * fault.
 *
 * <p>Unknown and repeated fields are rejected, and an absent field becomes null. A {@code String}
 * takes a string, or an integer as its exact digits, because many apps have numeric ids. A {@code
 * BigInteger} takes only an integer. No other value is converted.
 */
public final class JsonBodyParser {
  /** Marks a field that may be neither absent nor null. */
  @Retention(RetentionPolicy.RUNTIME)
  @JacksonAnnotationsInside
  @JsonProperty(required = true)
  @JsonSetter(nulls = Nulls.FAIL)
  public @interface Required {}

  private static final int MAX_DEPTH = 32;
  private static final CharMatcher BYTE_ORDER_MARK = CharMatcher.is('\uFEFF');
  private static final Map<Class<?>, String> EXPECTED =
      Map.of(
          String.class, "a string or an integer",
          BigInteger.class, "an integer, with no quotes, point or exponent",
          List.class, "an array");

  /** Callers choose the field names, so the names stay out of the table that parsers share. */
  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
          .withCoercionConfig(
              String.class,
              from ->
                  from.setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
          .addModule(new SimpleModule().addDeserializer(BigInteger.class, new StrictInteger()))
          .build();

  private JsonBodyParser() {}

  /** Checks the syntax of a body. A blank body counts as an object with no fields. */
  public static JsonNode parse(Buffer body) {
    String text = BYTE_ORDER_MARK.trimLeadingFrom(StrictDecoder.utf8(body.getBytes(), "The body"));
    try (JsonParser parser = JSON.createParser(text)) {
      return text.isBlank() ? JSON.createObjectNode() : readTree(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Binds a body, or a part of one. {@code what} names it in a problem. */
  public static <T extends Record> T bind(JsonNode value, Class<T> type, String what) {
    if (!value.isObject()) {
      throw badRequest("invalid_json", what + " must be a JSON object.");
    }
    try {
      return JSON.treeToValue(value, type);
    } catch (JsonProcessingException e) {
      throw explain((JsonMappingException) e, value, type);
    }
  }

  /** Checks that a field holds a number from 1 to {@code max}. */
  public static int positive(String field, BigInteger number, int max) {
    if (number.signum() < 1 || number.compareTo(BigInteger.valueOf(max)) > 0) {
      throw invalidField(field, "must be from 1 to " + max);
    }
    return number.intValue();
  }

  public static ProblemException invalidField(String field, String fault) {
    return badRequest("invalid_field", "The field " + quote(field) + " " + fault + ".");
  }

  private static JsonNode readTree(JsonParser parser) throws IOException {
    try {
      JsonNode value = JSON.readTree(parser);
      if (parser.nextToken() != null) {
        throw malformed("goes on after its JSON value", parser);
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw malformed("is nested too deeply, or has too long a number or name", parser);
    } catch (MismatchedInputException e) {
      throw malformed("repeats the field " + quote(parser.currentName()), parser);
    } catch (JsonProcessingException e) {
      throw malformed("is not valid JSON", parser);
    }
  }

  private static ProblemException malformed(String fault, JsonParser parser) {
    var at = parser.currentLocation();
    String where = "line " + at.getLineNr() + ", column " + at.getColumnNr();
    return badRequest("invalid_json", "The body " + fault + ", near " + where + ".");
  }

  /** An unknown field is reported first, because a misspelling also makes a field go missing. */
  private static ProblemException explain(
      JsonMappingException failure, JsonNode object, Class<?> type) {
    var fields = new LinkedHashMap<String, Class<?>>();
    Stream.of(type.getRecordComponents())
        .forEach(field -> fields.put(field.getName(), field.getType()));
    for (var given : object.properties()) {
      if (!fields.containsKey(given.getKey())) {
        String known = fields.isEmpty() ? "none" : String.join(", ", fields.keySet());
        return badRequest(
            "unknown_field",
            "The field " + quote(given.getKey()) + " is unknown; expected " + known + ".");
      }
    }
    String name = failure.getPath().get(0).getFieldName();
    String expected = EXPECTED.get(fields.get(name));
    String fault = expected == null ? "must not be null" : "must be " + expected;
    return invalidField(name, object.has(name) ? fault : "is missing");
  }

  /** Rejects null as well, which is how JavaScript sends NaN. It must not pass for the default. */
  private static final class StrictInteger extends JsonDeserializer<BigInteger> {
    @Override
    public BigInteger deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return parser.hasToken(JsonToken.VALUE_NUMBER_INT)
          ? parser.getBigIntegerValue()
          : getNullValue(context);
    }

    @Override
    public BigInteger getNullValue(DeserializationContext context) throws JsonMappingException {
      return context.reportInputMismatch(this, "Expected an integer");
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
      return null;
    }
  }
}

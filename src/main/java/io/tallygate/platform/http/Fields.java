package io.tallygate.platform.http;

import static io.tallygate.model.ProblemException.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.google.common.base.CharMatcher;
import io.tallygate.model.ProblemException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object from a caller. A field of the wrong type is refused, never converted. */
public final class Fields {
  private static final int MAX_DEPTH = 32;
  private static final CharMatcher BYTE_ORDER_MARK = CharMatcher.is('\uFEFF');
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

  static final Fields NONE = new Fields(JSON.createObjectNode());

  private final JsonNode object;

  private Fields(JsonNode object) {
    this.object = object;
  }

  /** Parses a body. A blank one has no fields. */
  public static Fields parse(byte[] body) {
    String text = BYTE_ORDER_MARK.trimLeadingFrom(Decoding.utf8(body, "The body"));
    if (text.isBlank()) {
      return NONE;
    }
    try (JsonParser parser = JSON.createParser(text)) {
      return of(onlyValue(parser), "The body");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Fields of(JsonNode value, String what) {
    if (!value.isObject()) {
      throw ProblemException.of(400, "invalid_json", what + " must be a JSON object.");
    }
    return new Fields(value);
  }

  /** Refuses every other field. */
  public Fields allowOnly(List<String> known) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (!known.contains(field.getKey())) {
        String expected = known.isEmpty() ? "none" : String.join(", ", known);
        throw ProblemException.of(
            400,
            "unknown_field",
            "The field " + quote(field.getKey()) + " is unknown; expected " + expected + ".");
      }
    }
    return this;
  }

  /** Whether the field is there with a value other than null. */
  public boolean has(String name) {
    return object.hasNonNull(name);
  }

  public Fields require(String name) {
    if (!object.has(name)) {
      throw invalid(name, "present");
    }
    return this;
  }

  public String string(String name) {
    if (!object.path(name).isTextual()) {
      throw invalid(name, "a string");
    }
    return object.path(name).asText();
  }

  /** Reads a string, or an integer as its exact digits. */
  public String text(String name) {
    JsonNode value = object.path(name);
    if (!value.isTextual() && !value.isIntegralNumber()) {
      throw invalid(name, "a string or an integer");
    }
    return value.asText();
  }

  /** Reads as {@link #text} does, with null for a field that is absent or null. */
  public @Nullable String optionalText(String name) {
    return has(name) ? text(name) : null;
  }

  /** A null is refused rather than given the default: it is how JavaScript sends NaN. */
  public BigInteger integer(String name, long ifAbsent) {
    JsonNode value = object.path(name);
    if (value.isMissingNode()) {
      return BigInteger.valueOf(ifAbsent);
    }
    if (!value.isIntegralNumber()) {
      throw invalid(name, "an integer, with no quotes, point or exponent");
    }
    return value.bigIntegerValue();
  }

  /** Reads an integer from 1 to {@code most}. */
  public int positive(String name, int ifAbsent, int most) {
    BigInteger number = integer(name, ifAbsent);
    if (number.signum() < 1 || number.compareTo(BigInteger.valueOf(most)) > 0) {
      throw invalid(name, "from 1 to " + most);
    }
    return number.intValue();
  }

  public List<JsonNode> array(String name) {
    JsonNode value = object.path(name);
    if (!value.isArray()) {
      throw invalid(name, "an array");
    }
    return value.valueStream().toList();
  }

  private ProblemException invalid(String name, String expected) {
    String fault = object.has(name) ? " must be " + expected + "." : " is missing.";
    return ProblemException.of(400, "invalid_field", "The field " + quote(name) + fault);
  }

  private static JsonNode onlyValue(JsonParser parser) throws IOException {
    try {
      JsonNode value = JSON.readTree(parser);
      if (parser.nextToken() != null) {
        throw malformed("goes on after its JSON value", parser);
      }
      return value;
    } catch (MismatchedInputException e) {
      String name = parser.currentName();
      throw malformed("repeats the field " + quote(name), parser);
    } catch (StreamConstraintsException e) {
      throw malformed("is nested too deeply, or has too long a number or name", parser);
    } catch (JsonProcessingException e) {
      throw malformed("is not valid JSON", parser);
    }
  }

  private static ProblemException malformed(String fault, JsonParser parser) {
    JsonLocation at = parser.currentLocation();
    return ProblemException.of(
        400,
        "invalid_json",
        "The body "
            + fault
            + ", near line "
            + at.getLineNr()
            + ", column "
            + at.getColumnNr()
            + ".");
  }
}

package io.tallygate.platform.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.tallygate.model.Problem;
import io.tallygate.platform.metrics.Meters;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes one JSON value straight to the output, with no tree in between. */
@FunctionalInterface
public interface JsonWriter {

  JsonFactory FACTORY = new JsonFactory();

  void writeTo(JsonGenerator json) throws IOException;

  default byte[] toBytes() {
    // The generator gathers its output in a pooled array, so most values arrive in one write.
    var bytes = new ByteArrayOutputStream(0);
    try (var json = FACTORY.createGenerator(bytes)) {
      writeTo(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /**
   * The RFC 9457 form, in which every problem leaves and is counted. It repeats the wait, as a
   * problem inside a batch has no headers.
   */
  static JsonWriter of(Problem problem) {
    return json -> {
      Meters.refusals(problem.code()).increment();
      json.writeStartObject();
      json.writeStringField("title", HttpResponseStatus.valueOf(problem.status()).reasonPhrase());
      json.writeNumberField("status", problem.status());
      json.writeStringField("code", problem.code());
      json.writeStringField("detail", problem.detail());
      if (problem.retryAfterSeconds() > 0) {
        json.writeNumberField("retryAfterSeconds", problem.retryAfterSeconds());
      }
      json.writeEndObject();
    };
  }
}

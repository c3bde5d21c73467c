package io.tallygate.platform.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonBuilderTest {
  private record Word(String text) {}

  @ParameterizedTest
  @ValueSource(strings = {"", "plain", "\"},{\"", "back\\slash", "tab\t", "é文😀", "\u007f\u2028"})
  void anyTextAndNumberOutgrowTheArrayAndReadBack(String text) {
    var json =
        new JsonBuilder(0)
            .raw("[\"")
            .escaped(text)
            .raw('"')
            .raw(',')
            .number(Long.MIN_VALUE)
            .raw(',');

    json.value(new Word(text)).raw(']');

    assertThat(json.toResponse().body().toJsonArray())
        .isEqualTo(JsonArray.of(text, Long.MIN_VALUE, JsonObject.of("text", text)));
  }
}

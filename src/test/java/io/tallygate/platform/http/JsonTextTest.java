package io.tallygate.platform.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTextTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "plain", "\"},{\"", "back\\slash", "tab\t", "é文😀", "\u007f\u2028"})
  void anyTextAndNumberOutgrowTheArrayAndReadBack(String text) {
    var json =
        new JsonText(0).raw("[\"").escaped(text).raw('"').raw(',').number(Long.MIN_VALUE).raw(',');
    json.value(out -> out.writeString(text)).raw(']');

    assertThat(json.toBuffer().toJsonArray()).isEqualTo(JsonArray.of(text, Long.MIN_VALUE, text));
  }
}

package io.tallygate.platform.http;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.config.NamedKey;
import io.tallygate.config.Right;
import io.tallygate.config.Secret;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.JsonBodyParser.Required;
import io.vertx.core.buffer.Buffer;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestParsingTest {
  private record IdsBody(@Required String id, @Nullable String user) {}

  private record NumberBody(@Nullable BigInteger n) {}

  @Test
  void integersKeepTheirExactDigits() {
    var ids =
        parse(IdsBody.class, "\uFEFF{\"id\": 123456789012345678901234567890, \"user\": null}\r\n");

    assertThat(ids.id()).isEqualTo("123456789012345678901234567890");
    assertThat(ids.user()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {                  | is not valid JSON, near line 1
          {"n": 1} x         | is not valid JSON
          {"n": 1}{}         | goes on after its JSON value
          {"n": 1 /* one */} | is not valid JSON
          {"n": 1, "n": 1}   | repeats the field 'n'
          {"n": 1, "n": {}}  | repeats the field 'n'
          []                 | must be a JSON object
          null               | must be a JSON object
          {"m": 1}           | 'm' is unknown; expected n
          {"n": 1.0}         | 'n' must be an integer
          {"n": 1e999999999} | 'n' must be an integer
          {"n": "1"}         | 'n' must be an integer
          {"n": null}        | 'n' must be an integer
          """)
  void aBadBodyIsRefusedWithItsCause(String body, String cause) {
    assertThatThrownBy(() -> parse(NumberBody.class, body))
        .isInstanceOf(ProblemException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                      | 'id' is missing
          {"id": null}            | 'id' must be a string or an integer
          {"id": 1.0}             | 'id' must be a string or an integer
          {"id": true}            | 'id' must be a string or an integer
          {"id": ["a"]}           | 'id' must be a string or an integer
          {"id": 1, "user": {}}   | 'user' must be a string or an integer
          {"di": 1}               | 'di' is unknown; expected id, user
          """)
  void aTextFieldTakesOnlyAStringOrAnInteger(String body, String cause) {
    assertThatThrownBy(() -> parse(IdsBody.class, body)).hasMessageContaining(cause);
  }

  @Test
  void aLoneSurrogateReachesItsCheckButNoReply() {
    String text = parse(IdsBody.class, "{\"id\": \"a\\ud800\"}").id();

    assertThat(text).isEqualTo("a\ud800");
    assertThat(ProblemException.quote(text)).isEqualTo("'a?'");
  }

  @Test
  void aParameterIsFoundOnlyByItsWholeName() {
    var query = new QueryParams("uid=1&&id=id=2&ids=3&x=id&id&user=a+b&id=");

    assertThat(query.all("id")).containsExactly("id=2", "", "");
    assertThat(query.get("user")).isEqualTo("a b");
    assertThat(query.get("use")).isNull();
    assertThatThrownBy(() -> query.get("id")).hasMessageContaining("more than once");
    assertThat(query.hasOnly("id")).isFalse();
    assertThat(new QueryParams("&user=1&&user&").hasOnly("user")).isTrue();
  }

  @Test
  void aBodyIsShallowUtf8() {
    assertThatThrownBy(() -> parse(IdsBody.class, "[".repeat(100_000)))
        .hasMessageContaining("nested too deeply");
    assertThatThrownBy(() -> JsonBodyParser.parse(Buffer.buffer("\uFEFF{}".getBytes(UTF_16LE))))
        .hasMessageContaining("not valid UTF-8");
  }

  @Test
  void aCursorLeadsBackToItsPosition() {
    var first = PageRequest.response(List.of(1), "文/7");
    String next = first.body().toJsonObject().getString("next");

    assertThat(PageRequest.of(new QueryParams("limit=200&cursor=" + next)))
        .isEqualTo(new PageRequest(200, "文/7"));
    assertThat(PageRequest.of(new QueryParams("cursor="))).isEqualTo(new PageRequest(50, null));
    assertThat(PageRequest.response(List.of(), null).body())
        .hasToString("{\"items\":[],\"next\":null}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"limit=0", "limit=201", "limit=", "limit=1&limit=1", "cursor=a+b", "cursor=_w"})
  void badPageParametersAreRefusedByName(String query) {
    assertThatThrownBy(() -> PageRequest.of(new QueryParams(query)))
        .isInstanceOf(ProblemException.class)
        .hasMessageContaining(query.substring(0, query.indexOf('=')));
  }

  @Test
  void onlyAWholeKeyIsAccepted() {
    var secrets = List.of(new Secret("old-key"), new Secret("new-key"));
    var keys = List.of(NamedKey.of("shop", secrets, Right.OF_SERVICES));

    assertThat(List.of("old-key", "new-key")).allMatch(key -> ApiKeys.find(keys, key) != null);
    assertThat(List.of("", "old", "old-key2", "OLD-KEY"))
        .allMatch(key -> ApiKeys.find(keys, key) == null);
  }

  private static <T extends Record> T parse(Class<T> type, String body) {
    return JsonBodyParser.bind(JsonBodyParser.parse(Buffer.buffer(body)), type, "The body");
  }
}

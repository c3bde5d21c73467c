package io.tallygate.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a": 1}           | {"a": 1, "b": 2} | true
          {"a": 1}           | {"a": 2}         | false
          {"a": null}        | {}               | false
          {"a": []}          | {"a": [1]}       | false
          [1, 2]             | [2, 1]           | false
          "1"                | 1                | false
          null               | {"thrown": "x"}  | false
          {"size": 2}        | [5, 6]           | true
          {"size": 2}        | [5]              | false
          {"contains": 6}    | [5, 6]           | true
          {"contains": 7}    | [5, 6]           | false
          {"each": 5}        | [5, 6]           | false
          {"each": 5}        | []               | false
          {"atLeast": 5}     | 5                | true
          {"atLeast": 5}     | 4                | false
          """)
  void onlyWhatIsExpectedMatches(String expected, String actual, boolean matches) {
    assertThat(Expectation.matches(Json.decodeValue(expected), Json.decodeValue(actual)))
        .isEqualTo(matches);
  }
}

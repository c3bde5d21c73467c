package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.MultiMap;
import io.vertx.core.json.JsonObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The validator rejects each kind of reply that the OpenAPI document does not allow. */
class OpenApiValidatorTest {
  private static final String TARGET = "/v1/targets/post/1";
  private static final String JSON = "application/json";
  private static final String PROBLEM = "application/problem+json";
  private static final String GOOD = "{'type': 'post', 'id': '1', 'counts': {'like': 1}}";

  @Test
  void aGoodReplyPasses() {
    var reply = reply(TARGET + "?user=a/b", 200, JSON, GOOD);

    assertThat(OpenApiValidator.check(reply)).isSameAs(reply);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          /v1/targets/post/1 | {'type': 'post', 'id': '1'}                           | 'counts' not found
          /v1/targets/post/1 | {'type': 'post', 'id': 1, 'counts': {}}               | /id
          /v1/targets/post/1 | {'type': 'post', 'id': '1', 'counts': {'like': 0.5}}  | /counts/like
          /v1/targets/post/1 | {'type': 'post', 'id': '1', 'counts': {}, 'new': 1}   | 'new' is not defined
          /v1/targets/post   | {'items': [{'type': 'post', 'id': '1'}]}              | /items/0
          /v1/targets/post   | {'items': [{'type': 'post', 'id': '1', 'counts': {}, 'problem': {'title': '', 'status': 410, 'code': '', 'detail': ''}}]} | /items/0
          /admin/key         | {'name': 'a', 'may': ['rule']}                        | /may/0
          /v1/users/a/reactions/post/like | {'items': [{'id': '1', 'at': 'noon'}], 'next': null} | /items/0/at
          /v1/targets/post/1 | ""                                                    | body is missing
          /v1/elsewhere      | {}                                                    | route is not
          """)
  void aWrongBodyFails(String path, String body, String fault) {
    assertFails(reply(path, 200, JSON, body), fault);
  }

  @Test
  void everyLineOfAnExportMustFit() {
    var lines = "{'kind': 'user'}\n{'kind': 'count', 'value': 'many'}\n";
    assertFails(reply("/admin/users/a/export", 200, "application/x-ndjson", lines), "/value");
  }

  @Test
  void anUndocumentedStatusOrContentTypeFails() {
    assertFails(reply(TARGET, 201, JSON, GOOD), "status is not");
    assertFails(reply(TARGET, 200, "text/plain", GOOD), "content type is not");
  }

  @Test
  void aCodeMustBelongToTheRouteAndTheStatus() {
    assertFails(problem(404, "unheard_of"), "code is not");
    assertFails(problem(404, "invalid_id"), "code is not");
    assertFails(problem(422, "tap_too_old"), "code is not");
    assertFails(problem(502, "internal_error"), "code is not");
  }

  @Test
  void aRequiredHeaderMustBeThereAndFit() {
    var reply = problem(503, "unavailable");
    assertFails(reply, "Retry-After is missing");

    reply.headers().set("Retry-After", "0");
    assertFails(reply, "Retry-After is wrong");
  }

  private static void assertFails(Reply reply, String fault) {
    assertThatThrownBy(() -> OpenApiValidator.check(reply))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(fault);
  }

  private static Reply problem(int status, String code) {
    var body = JsonObject.of("title", "", "status", status, "code", code, "detail", "");
    return reply(TARGET, status, PROBLEM, body.encode());
  }

  private static Reply reply(String path, int status, String type, String body) {
    var headers = MultiMap.caseInsensitiveMultiMap().add("Content-Type", type);
    return new Reply("GET", path, status, headers, body.replace('\'', '"'));
  }
}

package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallygate.testing.OpenApiValidator;
import io.tallygate.testing.Reply;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Checks replies against the OpenAPI document, and keeps track of how much of it they cover. */
final class Expectations {
  private static final Set<String> met = ConcurrentHashMap.newKeySet();

  private Expectations() {}

  static Reply expect(int status, Reply reply) {
    assertThat(reply.status()).as("%s", reply).isEqualTo(status);
    met.add(OpenApiValidator.operationId(OpenApiValidator.check(reply)) + " " + status);
    if (status >= 400) {
      met.add(reply.code());
    }
    return reply;
  }

  static void expect(String code, Reply reply) {
    assertThat(reply.code()).as("%s", reply).isEqualTo(code);
    expect(reply.status(), reply);
  }

  /** Returns the documented statuses of operations, and codes, that no reply has had so far. */
  static Set<String> unmet() {
    JsonNode document = ApiDocs.joinedDocument();
    var unmet = new TreeSet<String>();
    for (JsonNode operation : document.findParents("operationId")) {
      String id = operation.get("operationId").asText();
      operation
          .get("responses")
          .fieldNames()
          .forEachRemaining(status -> unmet.add(id + " " + status));
      unmet.remove(id + " default");
    }
    for (JsonNode content : document.findValues("application/problem+json")) {
      content.get("examples").fieldNames().forEachRemaining(unmet::add);
    }
    unmet.removeAll(met);
    return unmet;
  }
}

package io.tallygate.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One operation of the OpenAPI document. Its path is a pattern, as in <code>/a/{b}</code>. */
record Operation(String method, String path, JsonNode json) {
  private static final JsonNode DOCUMENT = ApiDocs.joinedDocument();

  /** In the order of the document. */
  static List<Operation> all() {
    var all = new ArrayList<Operation>();
    for (var path : DOCUMENT.get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        all.add(
            new Operation(
                method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue()));
      }
    }
    return all;
  }

  String id() {
    return json.get("operationId").asText();
  }

  String tag() {
    return json.at("/tags/0").asText();
  }

  String route() {
    return method + " " + path;
  }

  /** Whether it is on the admin listener. */
  boolean isAdmin() {
    return tag().startsWith("Admin");
  }

  boolean documents(int status) {
    return json.get("responses").has(Integer.toString(status));
  }
}

package io.tallygate.api;

import static io.tallygate.model.ProblemException.badRequest;
import static io.tallygate.model.ProblemException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallygate.api.RequestValidator.UncheckedWrite;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Answer;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.JsonBodyParser;
import io.tallygate.platform.http.JsonBodyParser.Required;
import io.tallygate.platform.http.JsonBuilder;
import io.tallygate.platform.http.ProblemJson;
import io.tallygate.platform.http.Response;
import io.vertx.core.buffer.Buffer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changes of one {@code POST /v1/changes}. An invalid change fails alone. */
final class ChangeBatchRequest {
  static final int MAX_CHANGES = 500;
  private static final Map<String, List<String>> INAPPLICABLE_FIELDS =
      Map.of(
          "react",
          List.of("delta", "key"),
          "unreact",
          List.of("delta", "key"),
          "add",
          List.of("at"));

  /** Each change is bound separately, so that a malformed one does not fail the whole body. */
  private record Body(@Required List<JsonNode> changes) {}

  private record ChangeJson(
      @Required String op,
      @Required String type,
      @Required String id,
      @Required String counter,
      @Nullable String user,
      @Nullable String at,
      @Nullable BigInteger delta,
      @Nullable String key) {}

  private record FailedChange(int status, ProblemJson problem) {}

  private final RequestValidator validator;
  private final Caller caller;
  private final @Nullable String defaultUser;
  private final boolean durable;
  private final List<Request.Write> valid = new ArrayList<>();
  private final Map<Integer, Problem> invalidByPosition = new HashMap<>();

  ChangeBatchRequest(
      RequestValidator validator, Caller caller, @Nullable String defaultUser, boolean durable) {
    this.validator = validator;
    this.caller = caller;
    this.defaultUser = defaultUser;
    this.durable = durable;
  }

  /** Checks the changes in the body, and returns those that can be applied. */
  List<Request.Write> parse(Buffer bytes) {
    JsonNode body = JsonBodyParser.parse(bytes);
    JsonNode changes = body.path("changes");
    if (!changes.isArray() || body.size() > 1) {
      // This throws the right problem. A good body is not bound, because that copies every change.
      JsonBodyParser.bind(body, Body.class, "The body");
    }
    if (changes.size() > MAX_CHANGES) {
      String detail = "There are " + changes.size() + " changes; the most is " + MAX_CHANGES + ".";
      throw badRequest("too_many_changes", detail);
    }
    for (int position = 0; position < changes.size(); position++) {
      try {
        valid.add(validate(bind(changes.get(position))));
      } catch (ProblemException invalid) {
        invalidByPosition.put(position, invalid.problem());
      }
    }
    return valid;
  }

  /** Shows a result for every change in order, given the answers to the valid ones. */
  Response response(List<Answer> answers) {
    int size = valid.size() + invalidByPosition.size();
    var json = new JsonBuilder(TargetJson.TYPICAL_BYTES * size).raw("{\"results\":[");
    int next = 0;
    for (int position = 0; position < size; position++) {
      json.raw(position == 0 ? "" : ",");
      Problem invalid = invalidByPosition.get(position);
      Answer answer = invalid == null ? answers.get(next++) : invalid;
      if (answer instanceof Problem problem) {
        json.value(new FailedChange(problem.status(), ProblemJson.of(problem)));
      } else {
        json.raw("{\"status\":200,\"target\":");
        Request.Write write = valid.get(next - 1);
        TargetJson.of(write.type()).append(json, caller, write, (TargetView) answer).raw('}');
      }
    }
    return json.raw("]}").toResponse();
  }

  private static ChangeJson bind(JsonNode change) {
    String op = change.path("op").asText();
    for (String field : INAPPLICABLE_FIELDS.getOrDefault(op, List.of())) {
      // Some clients send every field, with null for those that do not apply.
      JsonNode value = ((ObjectNode) change).remove(field);
      if (value != null && !value.isNull()) {
        throw badRequest("unknown_field", "'" + field + "' does not apply to " + op + ".");
      }
    }
    return JsonBodyParser.bind(change, ChangeJson.class, "A change");
  }

  private Request.Write validate(ChangeJson change) {
    String user = change.user == null ? defaultUser : change.user;
    var write = new UncheckedWrite(change.type, change.id, change.counter, user, durable);
    return switch (change.op) {
      case "react" -> validator.react(caller, write, true, change.at);
      case "unreact" -> validator.react(caller, write, false, change.at);
      case "add" -> validator.add(caller, write, change.delta, change.key);
      default ->
          throw badRequest(
              "invalid_field", "'op' is " + quote(change.op) + "; expected react, unreact or add.");
    };
  }
}

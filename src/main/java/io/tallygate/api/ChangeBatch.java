package io.tallygate.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallygate.api.RequestValidator.Draft;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Answer;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.Fields;
import io.tallygate.platform.http.JsonText;
import io.tallygate.platform.http.JsonWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changes of one {@code POST /v1/changes}: a bad one is refused, and the others go on. */
final class ChangeBatch {
  static final int MAX_CHANGES = 500;
  private static final List<String> CHANGE_FIELDS =
      List.of("op", "type", "id", "counter", "user", "at", "delta", "key");

  private final RequestValidator validator;
  private final Caller caller;
  private final @Nullable String defaultUser;
  private final boolean durable;
  private final List<Request.Write> accepted = new ArrayList<>();
  private final Map<Integer, Problem> refusedByPosition = new HashMap<>();

  ChangeBatch(
      RequestValidator validator, Caller caller, @Nullable String defaultUser, boolean durable) {
    this.validator = validator;
    this.caller = caller;
    this.defaultUser = defaultUser;
    this.durable = durable;
  }

  /** Checks the changes in the body, and returns those that can be applied. */
  List<Request.Write> accept(Fields body) {
    List<JsonNode> changes = body.allowOnly(List.of("changes")).array("changes");
    if (changes.size() > MAX_CHANGES) {
      String detail = "There are " + changes.size() + " changes; the most is " + MAX_CHANGES + ".";
      throw ProblemException.of(400, "too_many_changes", detail);
    }
    for (int position = 0; position < changes.size(); position++) {
      try {
        accepted.add(request(Fields.of(changes.get(position), "A change")));
      } catch (ProblemException refused) {
        refusedByPosition.put(position, refused.problem());
      }
    }
    return accepted;
  }

  /** Shows a result for every change in order, given the answers to the accepted ones. */
  JsonText results(List<Answer> answers) {
    int size = accepted.size() + refusedByPosition.size();
    var json = new JsonText(TargetJson.USUAL_BYTES * size).raw("{\"results\":[");
    int next = 0;
    for (int position = 0; position < size; position++) {
      json.raw(position == 0 ? "" : ",");
      Problem refused = refusedByPosition.get(position);
      if (refused != null) {
        addProblem(json, refused);
      } else {
        addAnswer(json, accepted.get(next), answers.get(next));
        next++;
      }
    }
    return json.raw("]}");
  }

  private Request.Write request(Fields change) {
    String op = change.allowOnly(CHANGE_FIELDS).text("op");
    return switch (op) {
      case "react", "unreact" -> {
        refuseFields(change, op, "delta", "key");
        yield validator.react(caller, draft(change), op.equals("react"), change.optionalText("at"));
      }
      case "add" -> {
        refuseFields(change, op, "at");
        yield validator.add(
            caller, draft(change), change.integer("delta", 1), change.optionalText("key"));
      }
      default ->
          throw ProblemException.of(
              400,
              "invalid_field",
              "'op' is " + ProblemException.quote(op) + "; expected react, unreact or add.");
    };
  }

  private Draft draft(Fields change) {
    String user = change.has("user") ? change.text("user") : defaultUser;
    return new Draft(change.text("type"), change.text("id"), change.text("counter"), user, durable);
  }

  private static void refuseFields(Fields change, String op, String... names) {
    for (String name : names) {
      if (change.has(name)) {
        throw ProblemException.of(
            400, "unknown_field", "'" + name + "' does not apply to " + op + ".");
      }
    }
  }

  private void addAnswer(JsonText json, Request request, Answer answer) {
    if (answer instanceof TargetView view) {
      new TargetJson(caller, request, view).addTo(json.raw("{\"status\":200,\"target\":")).raw('}');
    } else {
      addProblem(json, (Problem) answer);
    }
  }

  private static void addProblem(JsonText json, Problem problem) {
    json.raw("{\"status\":").number(problem.status());
    json.raw(",\"problem\":").value(JsonWriter.of(problem)).raw('}');
  }
}

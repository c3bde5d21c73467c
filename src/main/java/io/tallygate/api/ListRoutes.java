package io.tallygate.api;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.tallygate.api.ReactionLists.Listed;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Ids;
import io.tallygate.model.Micros;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.http.Page;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.List;

/** Who reacted to a target, and what a user reacted to. */
public final class ListRoutes {

  private final RequestValidator validator;
  private final ReactionLists lists;

  public ListRoutes(RequestValidator validator, ReactionLists lists) {

    this.validator = validator;
    this.lists = lists;
  }

  public void addTo(Routes routes) {
    routes
        .get("/v1/targets/{type}/{id}/reactions/{counter}", this::reactors)
        .get("/v1/users/{user}/reactions/{type}/{counter}", this::reactedTo);
  }

  Future<Response> reactors(Call call) {
    Caller caller = Authenticator.callerOf(call);
    Counter counter = reaction(call);
    caller.checkMayList(counter);
    caller.actingUser(call.query().get("user"));
    String target = Ids.check("id", call.path("id"));
    Page page = Page.requestedBy(call.query());
    return show(page, "user", lists.reactors(target, counter, after(page), page.limit() + 1));
  }

  Future<Response> reactedTo(Call call) {
    Caller caller = Authenticator.callerOf(call);
    caller.actingUser(call.query().get("user"));
    String user = requireNonNull(caller.actingUser(call.path("user")));
    Counter counter = reaction(call);
    Page page = Page.requestedBy(call.query());
    return show(page, "id", lists.reactedToBy(user, counter, after(page), page.limit() + 1));
  }

  private Counter reaction(Call call) {
    return RequestValidator.counter(
        validator.type(call.path("type")), call.path("counter"), CounterKind.REACTION);
  }

  private static Future<Response> show(Page page, String idField, Future<List<Listed>> found) {
    return found
        .recover(ProblemException::withoutDatabase)
        .map(
            entries -> page.response(entries, entry -> json(idField, entry), ListRoutes::position));
  }

  private static JsonWriter json(String idField, Listed entry) {
    return json -> {
      json.writeStartObject();
      json.writeStringField(idField, entry.id());
      json.writeStringField("at", Micros.toInstant(entry.at()).toString());
      json.writeEndObject();
    };
  }

  private static String position(Listed entry) {
    return entry.at() + " " + entry.id();
  }

  private static Listed after(Page page) {
    String position = page.after();
    if (position == null) {
      return Listed.TOP;
    }
    int space = position.indexOf(' ');
    Long at = space < 0 ? null : Longs.tryParse(position.substring(0, space));
    if (at == null || position.indexOf('\0') >= 0) {
      throw Page.badCursor();
    }
    return new Listed(at, position.substring(space + 1));
  }
}

package io.tallygate.ops.admin;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Stopwatch;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.DeadLetterStore.DeadLetter;
import io.tallygate.model.Change;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Micros;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.http.Page;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows the changes that PostgreSQL refused, and tries them again. */
public final class DeadLetterRoutes {
  private static final int REPLAY_PAGE = 100;

  /** A replay starts no further page after this, and says where it stopped. */
  private static final Duration REPLAY_LIMIT = Duration.ofSeconds(5);

  private final DeadLetterStore deadLetters;
  private final Map<Integer, Names> names = new HashMap<>();

  private record Names(String type, String counter) {}

  private record Replayed(int stored, int refused, @Nullable Long next) {}

  public DeadLetterRoutes(DeadLetterStore deadLetters, TypeRegistry types) {
    this.deadLetters = deadLetters;
    for (TargetType type : types.all()) {
      type.counters()
          .forEach(counter -> names.put(counter.id(), new Names(type.name(), counter.name())));
    }
  }

  public void addTo(Routes routes) {
    routes.get("/admin/dead-letters", this::page).post("/admin/dead-letters/replay", this::replay);
  }

  Future<Response> page(Call call) {
    Page page = Page.requestedBy(call.query());
    return deadLetters
        .page(page.afterNumber(0), page.limit() + 1)
        .map(found -> page.response(found, this::json, letter -> Long.toString(letter.id())));
  }

  Future<Response> replay(Call call) {
    return replay(
            new Replayed(0, 0, null),
            Page.requestedBy(call.query()).afterNumber(0),
            Stopwatch.createStarted())
        .map(
            replayed ->
                Response.json(
                    json -> {
                      Long next = replayed.next();
                      json.writeStartObject();
                      json.writeNumberField("stored", replayed.stored());
                      json.writeNumberField("refused", replayed.refused());
                      json.writeStringField(
                          "next", next == null ? null : Page.cursor(next.toString()));
                      json.writeEndObject();
                    }));
  }

  private Future<Replayed> replay(Replayed sofar, long after, Stopwatch spent) {
    if (spent.elapsed().compareTo(REPLAY_LIMIT) > 0) {
      return succeededFuture(new Replayed(sofar.stored(), sofar.refused(), after));
    }
    return deadLetters
        .page(after, REPLAY_PAGE)
        .compose(
            letters ->
                letters.isEmpty()
                    ? succeededFuture(sofar)
                    : deadLetters
                        .replay(letters)
                        .map(
                            stored ->
                                new Replayed(
                                    sofar.stored() + stored,
                                    sofar.refused() + letters.size() - stored,
                                    null))
                        .compose(
                            more -> replay(more, letters.get(letters.size() - 1).id(), spent)));
  }

  private JsonWriter json(DeadLetter letter) {
    return json -> {
      json.writeStartObject();
      json.writeStringField("letter", Long.toString(letter.id()));
      writeChange(json, letter.change());
      json.writeStringField("reason", letter.reason());
      json.writeStringField("refusedAt", letter.refusedAt().toString());
      json.writeEndObject();
    };
  }

  /** The fields of a change in a batch. A counter that is no longer declared goes by its number. */
  private void writeChange(JsonGenerator json, Change change) throws IOException {
    var numbers = new Names("#" + change.target().type(), "#" + change.counter());
    Names known = names.getOrDefault(change.counter(), numbers);
    json.writeStringField("type", known.type());
    json.writeStringField("id", change.target().id());
    json.writeStringField("counter", known.counter());
    json.writeStringField("at", Micros.toInstant(change.at()).toString());
    if (change instanceof Change.ReactionChange tap) {
      json.writeStringField("op", tap.on() ? "react" : "unreact");
      json.writeStringField("user", tap.user());
    } else if (change instanceof Change.Increment increment) {
      json.writeStringField("op", "add");
      json.writeStringField("user", increment.user().isEmpty() ? null : increment.user());
      json.writeNumberField("delta", increment.delta());
      json.writeStringField(
          "key", increment.id() instanceof IncrementId.IdempotencyKey key ? key.text() : null);
    }
  }
}

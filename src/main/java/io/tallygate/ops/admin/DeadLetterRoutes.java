package io.tallygate.ops.admin;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.DeadLetterStore.DeadLetter;
import io.tallygate.model.Change;
import io.tallygate.model.Counter;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Micros;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists the changes that PostgreSQL refused, and tries them again. */
public final class DeadLetterRoutes {
  private static final int REPLAY_PAGE = 100;

  /** A replay starts no further page after this long, and returns a cursor to go on from. */
  private static final Duration MAX_REPLAY_TIME = Duration.ofSeconds(5);

  /** Shows the change with the fields that it would have in a batch. */
  private record DeadLetterJson(
      String letter,
      String type,
      String id,
      String counter,
      Instant at,
      @JsonUnwrapped Record operation,
      String reason,
      Instant refusedAt) {}

  private record ReactionJson(String op, String user) {}

  private record IncrementJson(
      String op, @Nullable String user, long delta, @Nullable String key) {}

  private record ReplayJson(int stored, int refused, @Nullable String next) {}

  private final DeadLetterStore deadLetters;
  private final Map<Integer, Counter> counters;

  public DeadLetterRoutes(DeadLetterStore deadLetters, TypeRegistry types) {
    this.deadLetters = deadLetters;
    this.counters = Maps.uniqueIndex(types.counters().iterator(), Counter::id);
  }

  public void addTo(Routes routes) {
    routes.get("/admin/dead-letters", this::list).post("/admin/dead-letters/replay", this::replay);
  }

  private Future<Response> list(ApiRequest request) {
    PageRequest page = PageRequest.of(request.query());
    return deadLetters
        .page(page.afterNumber(0), page.limit() + 1)
        .map(found -> page.response(found, this::toJson, letter -> Long.toString(letter.id())));
  }

  private Future<Response> replay(ApiRequest request) {
    long after = PageRequest.of(request.query()).afterNumber(0);
    return replayFrom(after, 0, 0, Stopwatch.createStarted()).map(Response::json);
  }

  private Future<ReplayJson> replayFrom(long after, int stored, int tried, Stopwatch time) {
    if (time.elapsed().compareTo(MAX_REPLAY_TIME) > 0) {
      String next = PageRequest.cursor(Long.toString(after));
      return succeededFuture(new ReplayJson(stored, tried - stored, next));
    }
    return deadLetters
        .page(after, REPLAY_PAGE)
        .compose(
            page -> {
              if (page.isEmpty()) {
                return succeededFuture(new ReplayJson(stored, tried - stored, null));
              }
              long last = page.get(page.size() - 1).id();
              return deadLetters
                  .replay(page)
                  .compose(more -> replayFrom(last, stored + more, tried + page.size(), time));
            });
  }

  /** A counter that is not declared any more is shown by its number. */
  private DeadLetterJson toJson(DeadLetter letter) {
    Change change = letter.change();
    Counter counter = counters.get(change.counter());
    return new DeadLetterJson(
        Long.toString(letter.id()),
        counter == null ? "#" + change.target().type() : counter.type(),
        change.target().id(),
        counter == null ? "#" + change.counter() : counter.name(),
        Micros.toInstant(change.at()),
        operation(change),
        letter.reason(),
        letter.refusedAt());
  }

  private static Record operation(Change change) {
    if (change instanceof Change.ReactionChange tap) {
      return new ReactionJson(tap.on() ? "react" : "unreact", tap.user());
    }
    var increment = (Change.Increment) change;
    String key = increment.id() instanceof IncrementId.IdempotencyKey given ? given.text() : null;
    return new IncrementJson("add", Strings.emptyToNull(increment.user()), increment.delta(), key);
  }
}

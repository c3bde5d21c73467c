package io.tallygate.counters;

import io.tallygate.model.Counter;
import io.tallygate.model.Micros;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules of the API, in memory. Changes are in the shape that a batch takes. */
final class Oracle {
  private static final long TICK = 1000;

  private final TypeRegistry types;
  private final long start;
  private final Map<Place, Long> counts = new HashMap<>();
  private final Map<UserInGroup, Choice> reactions = new HashMap<>();
  private final Map<Key, Long> keys = new HashMap<>();
  private final Map<UserInGroup, List<FutureDated>> futureDated = new HashMap<>();
  private long clock;

  /** A counter or a group of one target, by its number. */
  private record Place(String id, int number) {}

  private record UserInGroup(Place group, String user) {}

  private record Key(Place counter, @Nullable String user, String text) {}

  /** A choice of 0 is none. */
  private record Choice(int choice, long version) {
    boolean beats(Choice other) {
      return version > other.version || (version == other.version && choice < other.choice);
    }
  }

  /** A future-dated tap, and the time that it counts from. */
  private record FutureDated(Choice dated, long version) {}

  /** An answer without its wording: a target, or the code of a problem. */
  record Result(int status, Object content) {
    static Result of(int status, JsonObject body) {
      return new Result(status, status == 200 ? body : body.getString("code"));
    }
  }

  /** The clock stands still just after the start, so no tap may be dated within the run itself. */
  Oracle(TypeRegistry types, Instant start) {
    this.types = types;
    this.start = Micros.of(start);
    this.clock = this.start;
  }

  Result apply(JsonObject change) {
    Counter counter = types.type(change.getString("type")).counter(change.getString("counter"));
    return change.getString("op").equals("add") ? add(change, counter) : tap(change, counter);
  }

  JsonObject show(String typeName, String id, @Nullable String user) {
    TargetType type = types.type(typeName);
    var shown = new JsonObject();
    var mine = new JsonArray();
    for (Counter counter : type.counters()) {
      shown.put(counter.name(), counts.getOrDefault(new Place(id, counter.id()), 0L));
      Choice chosen = reactions.get(new UserInGroup(new Place(id, counter.groupId()), user));
      if (chosen != null && chosen.choice() == counter.id()) {
        mine.add(counter.name());
      }
    }
    var target = JsonObject.of("type", typeName, "id", id, "counts", shown);
    return user == null ? target : target.put("mine", mine);
  }

  private Result tap(JsonObject change, Counter counter) {
    var id = change.getString("id");
    var userInGroup = new UserInGroup(new Place(id, counter.groupId()), change.getString("user"));
    Choice before = reactions.getOrDefault(userInGroup, new Choice(0, 0));
    int choice = change.getString("op").equals("react") ? counter.id() : 0;
    long version = version(change, userInGroup, choice);
    if (!new Choice(choice, version).beats(before)) {
      return written(change, false);
    }
    reactions.put(userInGroup, new Choice(choice, version));
    counts.merge(new Place(id, before.choice()), -1L, Long::sum);
    counts.merge(new Place(id, choice), 1L, Long::sum);
    return written(change, choice != before.choice());
  }

  /** A future-dated tap counts from its first arrival, or from just before one dated later. */
  private long version(JsonObject change, UserInGroup userInGroup, int choice) {
    clock += TICK;
    Long millis = change.getLong("at");
    if (millis == null || millis * 1000 <= start) {
      return millis == null ? clock : millis * 1000;
    }
    var dated = new Choice(choice, millis * 1000);
    List<FutureDated> known = futureDated.computeIfAbsent(userInGroup, first -> new ArrayList<>());
    for (FutureDated each : known) {
      if (each.dated().equals(dated)) {
        return each.version();
      }
    }
    long version =
        known.stream()
            .filter(each -> each.dated().beats(dated))
            .mapToLong(each -> each.version() - 1)
            .min()
            .orElse(clock);
    known.add(new FutureDated(dated, version));
    return version;
  }

  private Result add(JsonObject change, Counter counter) {
    var place = new Place(change.getString("id"), counter.id());
    long delta = change.getLong("delta");
    var key = new Key(place, change.getString("user"), change.getString("key"));
    if (keys.containsKey(key)) {
      return keys.get(key) == delta ? written(change, false) : new Result(422, "key_reused");
    }
    long sum = counts.getOrDefault(place, 0L) + delta;
    if (Math.abs(sum) > Counter.MAX_COUNT) {
      return new Result(422, "out_of_range");
    }
    if (key.text() != null) {
      keys.put(key, delta);
    }
    counts.put(place, sum);
    return written(change, delta != 0);
  }

  private Result written(JsonObject change, boolean changed) {
    var target = show(change.getString("type"), change.getString("id"), change.getString("user"));
    return new Result(200, target.put("changed", changed));
  }

  List<JsonObject> feed(String type, List<String> ids, @Nullable String user) {
    return ids.stream().map(id -> show(type, id, user)).toList();
  }
}

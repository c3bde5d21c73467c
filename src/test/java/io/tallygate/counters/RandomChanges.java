package io.tallygate.counters;

import static io.tallygate.model.Counter.MAX_COUNT;

import io.tallygate.testing.BulkLikes;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Changes to a few targets, drawn from so few users, keys and times that they often collide. */
final class RandomChanges {
  /** Both types use the same ids, and must not see each other's. */
  static final List<String> TYPES = List.of("post", "clip");

  static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote }
          dislike: { kind: reaction, group: vote }
          collect: { kind: reaction }
          view:    { kind: tally }
          share:   { kind: tally }
        clip:
          view:    { kind: tally }
          share:   { kind: tally }
          collect: { kind: reaction, group: vote }
          dislike: { kind: reaction, group: vote }
          like:    { kind: reaction, group: vote }
      """;

  /** How far taps are dated ahead. A run must be over by then. */
  static final Duration LEAD = Duration.ofSeconds(58);

  private static final int USERS = 8;

  private final Random random;
  private final List<String> ids;
  private final Instant start;

  RandomChanges(Random random, List<String> ids, Instant start) {
    this.random = random;
    this.ids = ids;
    this.start = start;
  }

  JsonObject next() {
    return random.nextInt(5) < 3
        ? tap(type(), id(), user())
        : increment(type(), id(), userOrNone());
  }

  /**
   * One user's taps on one target, or else a mix of which those are half. A mix ends at a tap that
   * the gateway dates: if that one must be sent twice, the changes after it pass it.
   */
  List<JsonObject> batch() {
    String type = type();
    String id = id();
    String user = user();
    boolean mixed = random.nextInt(3) > 0;
    var batch = new ArrayList<JsonObject>();
    for (int left = random.nextInt(2, 12); left > 0; left--) {
      var change = mixed && random.nextBoolean() ? next() : tap(type, id, user);
      batch.add(change);
      if (mixed && isDatedByGateway(change)) {
        break;
      }
    }
    return batch;
  }

  private boolean isDatedByGateway(JsonObject change) {
    return !change.getString("op").equals("add")
        && change.getLong("at", Long.MAX_VALUE) > start.toEpochMilli();
  }

  /** Gives each post this many users and keys, among them half of those that are drawn later. */
  List<JsonObject> population(int size) {
    var changes = new ArrayList<JsonObject>();
    for (String id : ids) {
      for (int n = 0; n < size; n++) {
        var user = BulkLikes.fan(USERS / 2 + n);
        changes.add(tap("post", id, user));
        changes.add(change("add", "post", id, "view", user).put("delta", 1).put("key", "k0"));
      }
    }
    return changes;
  }

  String type() {
    return TYPES.get(random.nextInt(4) == 0 ? 1 : 0);
  }

  String id() {
    return pick(ids);
  }

  @Nullable String userOrNone() {
    return random.nextInt(4) == 0 ? null : user();
  }

  private String user() {
    return BulkLikes.fan(random.nextInt(USERS));
  }

  private JsonObject tap(String type, String id, String user) {
    var op = random.nextInt(3) == 0 ? "unreact" : "react";
    var tap = change(op, type, id, pick(List.of("like", "dislike", "collect")), user);
    Instant base =
        switch (random.nextInt(12)) {
          case 0, 1 -> null;
          case 2 -> start.plus(Duration.ofHours(1));
          case 3, 4 -> start.plus(LEAD);
          default -> start.minus(Duration.ofHours(1));
        };
    return base == null ? tap : tap.put("at", base.toEpochMilli() + random.nextInt(3));
  }

  private JsonObject increment(String type, String id, @Nullable String user) {
    boolean huge = random.nextInt(3) == 0;
    var deltas =
        huge ? List.of(MAX_COUNT, -MAX_COUNT, MAX_COUNT - 2, 1L, -2L) : List.of(1L, 1L, 0L, -4L);
    var increment =
        change("add", type, id, huge ? "share" : "view", user).put("delta", pick(deltas));
    return random.nextBoolean() ? increment : increment.put("key", "k" + random.nextInt(2));
  }

  private static JsonObject change(
      String op, String type, String id, String counter, @Nullable String user) {
    var change = JsonObject.of("op", op, "type", type, "id", id, "counter", counter);
    return user == null ? change : change.put("user", user);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes many likes quickly. */
public final class BulkLikes {
  private static final int FULL_BATCH = 500;

  private BulkLikes() {}

  public static String fan(int number) {
    return "fan-" + number;
  }

  /** Likes the target as each fan from {@code from} up to {@code to}. Returns how many were new. */
  public static long byFans(Client client, String id, int from, int to) {
    var likes = IntStream.range(from, to).mapToObj(n -> like(client, id, fan(n))).toList();
    return send(client, likes).stream().filter(target -> target.getBoolean("changed")).count();
  }

  public static JsonObject like(Client client, String id, String user) {
    return client.change("react", id, "like").put("user", user);
  }

  /** Sends any number of changes, which must all succeed, and returns the target after each. */
  public static List<JsonObject> send(Client client, List<JsonObject> changes) {
    var targets = new ArrayList<JsonObject>();
    for (var batch : Lists.partition(changes, FULL_BATCH)) {
      for (JsonObject result : client.changes(batch).results()) {
        assertThat(result.getInteger("status")).as("%s", result).isEqualTo(200);
        targets.add(result.getJsonObject("target"));
      }
    }
    return targets;
  }
}

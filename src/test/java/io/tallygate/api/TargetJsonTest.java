package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.api.auth.Caller;
import io.tallygate.config.Settings;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Reaction;
import io.tallygate.model.Request.Read;
import io.tallygate.model.RunningTargetState;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TargetJsonTest {
  private static final TargetType POST = Settings.load(Map.of()).types().type("post");
  private static final ImmutableLongArray COUNTS = ImmutableLongArray.of(1, 0, 2, -3);

  @Test
  void aPlainReadShowsOnlyCounts() {
    assertThat(
            show(null, new TargetView(COUNTS, TargetAccess.DEFAULT, null, false, false)).encode())
        .isEqualTo(
            """
            {"type":"post","id":"42","counts":{"like":1,"dislike":0,"collect":2,"view":-3}}\
            """);
  }

  @Test
  void mineFollowsTheOrderOfDeclaration() {
    var state = new RunningTargetState();
    state.setReactions(
        "ada",
        Stream.of("collect", "like")
            .map(POST::counter)
            .map(each -> new Reaction(each.groupId(), each.id(), 1))
            .toList());
    List<Counter> mine = state.chosenBy("ada", POST);

    assertThat(
            show("ada", new TargetView(COUNTS, TargetAccess.DEFAULT, mine, false, false))
                .getJsonArray("mine"))
        .containsExactly("like", "collect");
  }

  @Test
  void aFaultShowsAsDegradedWithMineUnknown() {
    assertThat(
            show("ada", new TargetView(COUNTS, TargetAccess.DEFAULT, null, false, true)).getMap())
        .containsEntry("degraded", true)
        .containsEntry("mine", null);
  }

  @Test
  void aFeedShowsAProblemInPlaceOfAnUnreadableTarget() {
    var reads = List.of(new Read(POST, "hidden", null), new Read(POST, "seen", null));
    var answers =
        List.<Answer>of(
            Problem.unavailable("Away."),
            new TargetView(COUNTS, TargetAccess.DEFAULT, null, false, false));

    var feed = ReadRoutes.feedResponse(Caller.Service.UNRESTRICTED, reads, answers);

    var items = feed.body().toJsonObject().getJsonArray("items");
    assertThat(items.getJsonObject(0).fieldNames()).containsExactly("type", "id", "problem");
    assertThat(items.getJsonObject(0).getJsonObject("problem").getInteger("status")).isEqualTo(503);
    assertThat(items.getJsonObject(1).fieldNames()).containsExactly("type", "id", "counts");
  }

  private static JsonObject show(String user, TargetView view) {
    var read = new Read(POST, "42", user);
    return TargetJson.response(Caller.Service.UNRESTRICTED, read, view).body().toJsonObject();
  }
}

package io.tallygate.api.live;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.ScreensFixture.FIRST;
import static io.tallygate.testing.ScreensFixture.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.ScreensFixture;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TokenSigner;
import io.tallygate.testing.Waiting;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class LiveCountsTest {
  private static final GatewayProcess WATCHED = ScreensFixture.PROCESSES.get(1);

  @ParameterizedTest
  @EnumSource(HttpClient.Version.class)
  void laterEventsHaveOnlyWhatChangedThroughAnyGateway(HttpClient.Version version) {
    String id = "busy" + version;
    try (var stream =
        new EventStream(
            WATCHED,
            "?target=post/" + id + "&target=item/quiet",
            TokenSigner.SHARED.token("ada"),
            version)) {
      assertThat(stream.response.version()).isEqualTo(version);
      assertThat(stream.response.headers().firstValue("X-Accel-Buffering")).contains("no");
      assertThat(stream.next())
          .containsExactly(id + " {like=0, dislike=0, view=0, comment=0}", "quiet {stock=0}");

      BulkLikes.byFans(FIRST, id, 0, 50);
      assertThat(stream.next()).containsExactly(id + " {like=50, dislike=0, view=0, comment=0}");
    }
    // This is shorter than a heartbeat, whose failure would close the stream too.
    Waiting.until(
        "nothing is watched",
        Duration.ofSeconds(10),
        () -> MetricsScrape.of(SECOND).sum("tallygate_streams_targets") == 0);
    assertThat(MetricsScrape.of(SECOND).sum("tallygate_streams_open")).isZero();
  }

  @Test
  void eachCallerGetsWhatTheyMaySeeAsTheTargetChanges() {
    mark(FIRST, "moody", "owner", "ada");
    try (var stranger = new EventStream(WATCHED, "/post?id=moody", null);
        var owner = new EventStream(WATCHED, "/post?id=moody", TokenSigner.SHARED.token("ada"))) {
      assertThat(stranger.next()).containsExactly("moody {like=0, dislike=0, view=0, comment=0}");
      owner.next();

      FIRST.add("moody", "income", 5);
      assertThat(owner.next())
          .containsExactly("moody {like=0, dislike=0, view=0, income=5, comment=0}");
      mark(FIRST, "moody", "state", "hidden");
      assertThat(stranger.next())
          .as("no event for the private count")
          .containsExactly("moody unknown_target");

      FIRST.add("moody", "view", 1);
      assertThat(owner.next())
          .containsExactly("moody {like=0, dislike=0, view=1, income=5, comment=0}");
      mark(FIRST, "moody", "state", "open", "owner", "bo");
      assertThat(stranger.next())
          .as("the problem comes once")
          .containsExactly("moody {like=0, dislike=0, view=1, comment=0}");
      assertThat(owner.next()).containsExactly("moody {like=0, dislike=0, view=1, comment=0}");
    }
  }

  @Test
  void aStreamEndsWhenItsTokenExpires() {
    long expiry = Instant.now().getEpochSecond() + 3;
    try (var stream =
        new EventStream(
            WATCHED,
            "/item?id=a",
            TokenSigner.SHARED.sign(TokenSigner.claims("ada").put("exp", expiry)))) {
      stream.next();
      stream.expectEnd();
      assertThat(Instant.now().getEpochSecond()).isGreaterThanOrEqualTo(expiry);
    }
  }

  @Test
  void aSlowReaderSkipsToTheLatestValue() {
    TargetType type = TargetType.of("post", List.of());
    var target = new WatchedTarget(new Request.Read(type, "1", null));
    LiveStream stream = streamOf(target);
    stream.next();
    for (long packed : List.of(0L, 2L, 3L)) {
      target.update(
          new TargetView(ImmutableLongArray.of(), TargetAccess.of(packed), null, false, false),
          packed);
      stream.send(System.nanoTime());
    }

    Future<Buffer> event = stream.next();
    stream.send(System.nanoTime());
    assertThat(event.result().toString())
        .containsOnlyOnce("data:")
        .contains("target_deleted")
        .doesNotContain("unknown_target");
  }

  @Test
  void whenNoStoreAnswersOnlyARunningStreamKeepsTheLastState() {
    var target = new WatchedTarget(new Request.Read(TargetType.of("post", List.of()), "1", null));
    target.update(
        new TargetView(ImmutableLongArray.of(), TargetAccess.DEFAULT, null, false, false), 1);
    LiveStream running = streamOf(target);
    running.next();
    target.update(Problem.NO_STORE, 2);

    Future<Buffer> event = running.next();
    running.send(System.nanoTime());
    assertThat(event.result().toString()).contains("counts", "degraded");
    assertThat(streamOf(target).next().result().toString())
        .contains("unavailable")
        .doesNotContain("counts");
  }

  private static LiveStream streamOf(WatchedTarget target) {
    return new LiveStream(
        List.of(target), new Caller.Anonymous(""), () -> true, Duration.ofDays(1), closed -> {});
  }

  @Test
  void streamsAreBoundedSurviveRedisAndEndWithTheirGateway() {
    try (var redis = TestRedis.start();
        var gateway = GatewayProcess.of(TestServers.newDatabase(), redis.url())) {
      Client client =
          gateway
              .config("types: {post: {like: {kind: reaction}}}\nhttp: {maxStreams: 1}")
              .start()
              .client();
      try (var stream = new EventStream(gateway, "/post?id=1", null);
          var refused = new EventStream(gateway, "/post?id=1", null)) {
        assertThat(refused.response.statusCode()).isEqualTo(503);
        assertThat(MetricsScrape.of(client).sum("tallygate_streams_open")).isEqualTo(1);
        client.durable().react("1", "like", "ada");
        stream.await("1 {like=1}");

        redis.kill();
        Waiting.until(
            "a like is taken",
            Duration.ofSeconds(20),
            () -> client.react("1", "like", "bo").status() == 200);
        stream.await("1 {like=2}");

        gateway.signalTermination();
        stream.expectEnd();
        gateway.awaitExit();
      }
    }
  }

  @Test
  void aMixedFeedNamesWhatIsWrong() {
    assertThat(FIRST.call("GET", "/v1/targets?target=post").body().getString("detail"))
        .contains("?target=", "'post'");
    assertThat(FIRST.call("GET", "/v1/targets?target=post/").code()).isEqualTo("invalid_id");
    assertThat(FIRST.call("GET", "/v1/targets?target=nope/1").code()).isEqualTo("unknown_type");
    assertThat(FIRST.call("GET", "/v1/targets?id=1").code()).isEqualTo("invalid_parameter");
    assertThat(FIRST.call("GET", "/v1/targets?" + "target=post/1&".repeat(101)).code())
        .isEqualTo("too_many_ids");
    assertThat(
            FIRST.withBearer(null).call("GET", "/v1/targets?target=post/1").headers().get("Vary"))
        .isEqualTo("Accept, Authorization");
  }
}

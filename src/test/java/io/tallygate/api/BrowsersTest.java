package io.tallygate.api;

import static io.tallygate.api.SharedGateway.ANONYMOUS;
import static io.tallygate.api.SharedGateway.ORIGIN;
import static io.tallygate.api.SharedGateway.SERVICE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The headers that browsers, CDNs and proxies act on. */
class BrowsersTest {
  private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

  @Test
  void aPreflightIsPermittedOnlyForAListedOrigin() {
    var asking = ANONYMOUS.withHeader("Access-Control-Request-Method", "PUT");
    var path = SERVICE.target("cors") + "/reactions/like";

    var listed = asking.withHeader("Origin", ORIGIN).call("OPTIONS", path);
    var other = asking.withHeader("Origin", ORIGIN + ".test").call("OPTIONS", path);

    assertThat(listed.status()).isEqualTo(204);
    assertThat(listed.headers().get(ALLOW_ORIGIN)).isEqualTo(ORIGIN);
    assertThat(listed.headers().get("Access-Control-Allow-Methods")).contains("PUT", "DELETE");
    assertThat(listed.headers().get("Access-Control-Allow-Headers"))
        .contains("Authorization", "Idempotency-Key", "Prefer");
    assertThat(other.status()).isEqualTo(403);
    assertThat(other.headers().get(ALLOW_ORIGIN)).isNull();
  }

  @Test
  void aPageCanReadARefusal() {
    var reply = SERVICE.withBearer("wrong").withHeader("Origin", ORIGIN).read("cors");

    assertThat(reply.status()).isEqualTo(401);
    assertThat(reply.headers().get(ALLOW_ORIGIN)).isEqualTo(ORIGIN);
    assertThat(reply.headers().get("Access-Control-Expose-Headers"))
        .contains("Retry-After", "Date");
  }

  @Test
  void anAnonymousReadIsCachedAndRevalidated() {
    SERVICE.react("cached", "like", "ada");
    var first = ANONYMOUS.read("cached");
    var again =
        ANONYMOUS.withHeader("If-None-Match", "\"other\", W/" + first.headers().get("ETag"));

    var unchanged = again.read("cached");
    SERVICE.react("cached", "like", "bo");

    assertThat(unchanged.status()).isEqualTo(304);
    assertThat(unchanged.headers().get("Content-Type")).isNull();
    for (var reply : List.of(first, unchanged)) {
      assertThat(reply.headers().get("Cache-Control")).isEqualTo("public, max-age=2");
      assertThat(reply.headers().get("Vary")).isEqualTo("Authorization, Origin");
      assertThat(reply.headers().get("ETag")).isEqualTo(first.headers().get("ETag"));
    }
    assertThat(again.read("cached").count("like")).isEqualTo(2);
  }

  @Test
  void otherRepliesAreNotForCaches() {
    var missing = ANONYMOUS.withType("nothing").read("cached");
    var own = SERVICE.withHeader("If-None-Match", "*").read("cached");

    assertThat(missing.headers().names()).doesNotContain("ETag", "Cache-Control");
    assertThat(own.status()).isEqualTo(200);
    assertThat(own.headers().get("ETag")).isNull();
  }

  @Test
  void aSaneRequestIdIsEchoedAndAnyOtherReplaced() {
    assertThat(requestId("Root=1-abc")).isEqualTo("Root=1-abc");
    assertThat(Stream.of(null, "", "two words", "a".repeat(129)).map(BrowsersTest::requestId))
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("[0-9a-f]{16}"));
  }

  private static String requestId(@Nullable String sent) {
    return ANONYMOUS.withHeader("X-Request-Id", sent).read("traced").headers().get("X-Request-Id");
  }
}

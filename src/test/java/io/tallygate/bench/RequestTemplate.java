package io.tallygate.bench;

import com.google.errorprone.annotations.Immutable;

/**
 * One kind of request, as it is sent to the gateway and to Webdis. The load generator fills in the
 * names in braces, which {@code traffic.lua} explains.
 *
 * @param line the method and the path
 * @param counter the counter that it writes or reads
 * @param webdisScript the resource that does the same job inside Redis
 * @param webdisArguments that script's arguments, joined by slashes
 */
@Immutable
record RequestTemplate(
    String line, String counter, Effect effect, String webdisScript, String webdisArguments) {
  private static final int FEED_SIZE = 20;

  static final RequestTemplate LIKE = like("{user}", "{target}", Effect.ADDS_ONE);
  static final RequestTemplate VIEW = view("");
  static final RequestTemplate NEW_USER_VIEW = view("?user={user}");
  static final RequestTemplate FEED = feed("{user}", "{target}");

  // These can be sent with either a service key or the user's token.
  static final RequestTemplate TOKEN_USER_LIKE = like("member-{member}", "{turn}", Effect.ADDS_ONE);
  static final RequestTemplate WRITER_LIKE = like("member-{writer}", "{target}", Effect.MAY_REPEAT);
  static final RequestTemplate WRITER_VIEW = view("?user=member-{writer}");
  static final RequestTemplate READER_FEED = feed("member-{reader}", "{target}");
  static final RequestTemplate FAN_FEED = feed("member-{fan}", "{liked}");

  /** What a confirmed request does to the stored total of its counter. */
  enum Effect {
    NONE,
    ADDS_ONE,
    MAY_REPEAT
  }

  private static RequestTemplate like(String user, String target, Effect effect) {
    var line = "PUT /v1/targets/post/" + target + "/reactions/like?user=" + user;
    return new RequestTemplate(line, "like", effect, "webdis-like.lua", user + "/" + target);
  }

  private static RequestTemplate view(String query) {
    var line = "POST /v1/targets/post/{target}/counters/view" + query;
    return new RequestTemplate(line, "view", Effect.ADDS_ONE, "webdis-view.lua", "{target}");
  }

  private static RequestTemplate feed(String user, String firstTarget) {
    var line = "GET /v1/targets/post?user=" + user + "&id=" + firstTarget;
    return new RequestTemplate(
        line + "&id={target}".repeat(FEED_SIZE - 1),
        "like",
        Effect.NONE,
        "webdis-feed.lua",
        user + "/" + firstTarget + "/{target}".repeat(FEED_SIZE - 1));
  }
}

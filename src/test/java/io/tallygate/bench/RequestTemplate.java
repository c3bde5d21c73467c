package io.tallygate.bench;

import com.google.errorprone.annotations.Immutable;

/**
 * One kind of request, as it is sent to the gateway and to Webdis. The load generator fills in each
 * {@code {target}} and {@code {user}}.
 *
 * @param counter the counter that it writes or reads
 * @param webdisScript the resource that does the same job inside Redis
 * @param webdisArguments that script's arguments, joined by slashes
 */
@Immutable
record RequestTemplate(
    String method, String path, String counter, String webdisScript, String webdisArguments) {
  private static final int FEED_SIZE = 20;

  static final RequestTemplate LIKE =
      new RequestTemplate(
          "PUT",
          "/v1/targets/post/{target}/reactions/like?user={user}",
          "like",
          "webdis-like.lua",
          "{user}/{target}");

  /**
   * A like that can be sent with either a service key or the user's token. It is never sent to
   * Webdis.
   */
  static final RequestTemplate TOKEN_USER_LIKE =
      new RequestTemplate(
          "PUT", "/v1/targets/post/{turn}/reactions/like?user=member-{member}", "like", "", "");

  static final RequestTemplate VIEW =
      new RequestTemplate(
          "POST", "/v1/targets/post/{target}/counters/view", "view", "webdis-view.lua", "{target}");

  static final RequestTemplate FEED =
      new RequestTemplate(
          "GET",
          "/v1/targets/post?user={user}" + "&id={target}".repeat(FEED_SIZE),
          "like",
          "webdis-feed.lua",
          "{user}" + "/{target}".repeat(FEED_SIZE));

  /** Returns how much one confirmed request adds to the stored total of its counter. */
  int gain() {
    return method.equals("GET") ? 0 : 1;
  }
}

package io.tallygate.bench;

import com.google.errorprone.annotations.Immutable;

/**
 * One kind of request, in the words of the gateway and of Webdis. The load generator fills in each
 * {@code {target}} and {@code {user}}.
 *
 * @param counter the counter that it writes or reads
 * @param webdisScript the resource that does the same job inside Redis
 * @param webdisArguments that script's arguments, joined by slashes
 */
@Immutable
record Request(
    String method, String path, String counter, String webdisScript, String webdisArguments) {
  private static final int FEED_SIZE = 20;

  static final Request LIKE =
      new Request(
          "PUT",
          "/v1/targets/post/{target}/reactions/like?user={user}",
          "like",
          "webdis-like.lua",
          "{user}/{target}");

  /** The same traffic suits a service key and the members' tokens. Webdis takes no part. */
  static final Request MEMBERS_LIKE =
      new Request(
          "PUT", "/v1/targets/post/{turn}/reactions/like?user=member-{member}", "like", "", "");

  static final Request VIEW =
      new Request(
          "POST", "/v1/targets/post/{target}/counters/view", "view", "webdis-view.lua", "{target}");

  static final Request FEED =
      new Request(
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

package io.tallygate.api;

import com.google.common.base.Splitter;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Reply;
import io.tallygate.testing.TokenSigner;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each kind of caller gets from each route. A new route needs at least one row here. */
final class AccessTable {
  /** The order of the columns. The owner is the user {@code ada}; the other user is {@code bo}. */
  enum Who {
    NOBODY,
    BAD_TOKEN,
    OWNER,
    OTHER_USER,
    SERVICE,
    ADMIN
  }

  /**
   * Each row: a status for each caller, a method, a URI and perhaps a body. {@code T} is a target.
   */
  private static final String ROWS =
      """
      401 401 200 403 200 401  PUT     T/reactions/like?user=ada
      401 401 200 200 400 401  PUT     T/reactions/like
      401 401 403 403 200 401  PUT     T/reactions/feature?user=ada
      401 401 200 403 200 401  DELETE  T/reactions/like?user=ada
      401 401 403 403 200 401  DELETE  T/reactions/feature?user=ada
      401 401 200 200 200 401  POST    T/counters/view   {"delta": 1}
      401 401 200 403 200 401  POST    T/counters/view?user=ada
      401 401 403 403 200 401  POST    T/counters/view   {"delta": 2}
      401 401 403 403 200 401  POST    T/counters/view   {"delta": -1}
      401 401 403 403 200 401  POST    T/counters/share  {"delta": 1}
      401 401 200 200 200 401  POST    /v1/changes           {"changes": []}
      401 401 200 403 200 401  POST    /v1/changes?user=ada  {"changes": []}
      200 401 200 200 200 401  GET     T
      401 401 200 403 200 401  GET     T?user=ada
      200 401 200 200 200 401  GET     /v1/targets/post?id=ada
      401 401 200 403 200 401  GET     /v1/targets/post?id=ada&user=ada
      200 401 200 200 200 401  GET     /v1/targets?target=post/ada&target=memo/1
      401 401 200 403 200 401  GET     /v1/targets?target=post/ada&user=ada
      200 401 200 200 200 401  GET     T/counters/like/history?days=7
      401 401 200 403 200 401  GET     T/counters/share/history
      401 401 200 403 200 401  GET     T/counters/visit/history
      401 401 403 403 200 401  GET     T/counters/report/history
      200 401 200 200 200 401  GET     T/reactions/like?limit=5
      401 401 200 403 200 401  GET     T/reactions/like?user=ada
      401 401 403 403 200 401  GET     T/reactions/dislike
      401 401 200 403 200 401  GET     /v1/users/ada/reactions/post/like?limit=5
      401 401 403 403 200 401  GET     /v1/users/ada/reactions/post/like?user=cy
      401 401 403 403 200 401  GET     T/counters/stock
      401 401 403 403 200 401  PUT     T/counters/stock   {"total": 9}
      401 401 403 403 409 401  PUT     T/counters/stock   {"total": 0, "ifRevision": 999999}
      401 401 200 403 200 401  PUT     T/counters/unread  {"total": 0}
      401 401 403 403 200 401  PUT     T/counters/unread  {"total": 1}
      401 401 403 403 200 401  PUT     T/counters/unread  {"total": 0, "maxPerUser": null}
      401 401 403 403 200 401  PUT     /v1/targets/post/capped/counters/stock  {"maxPerUser": 2}
      401 401 403 403 400 401  POST    T/counters/stock   {"delta": 1}
      401 401 403 403 409 401  PUT     /v1/targets/post/bare/counters/stock/reservations/r  {"amount": 1, "ttlSeconds": 60}
      401 401 403 403 404 401  GET     T/counters/stock/reservations/r
      401 401 403 403 404 401  POST    T/counters/stock/reservations/r/confirm
      401 401 403 403 404 401  POST    T/counters/stock/reservations/r/cancel
      401 401 403 403 200 401  PUT     /v1/reservations/kept  KEPT_CART
      401 401 403 403 200 401  GET     /v1/reservations/kept
      401 401 403 403 404 401  POST    /v1/reservations/unmade/confirm
      401 401 403 403 404 401  POST    /v1/reservations/unmade/cancel
      401 401 201 403 201 401  POST    T/comments?user=ada  {"text": "hi", "parent": null}
      401 401 201 201 400 401  POST    T/comments           {"text": "hi"}
      401 401 403 403 201 401  POST    /v1/targets/memo/1/comments?user=ada  {"text": "hi"}
      200 401 200 200 200 401  GET     T/comments?limit=5
      401 401 200 403 200 401  GET     T/comments?user=ada
      200 401 200 200 200 401  GET     T/comments?order=top&limit=5
      401 401 403 403 200 401  GET     /v1/targets/poll/1/comments?order=top
      401 401 200 403 200 401  GET     /v1/users/ada/comments/post?limit=5
      401 401 403 403 200 401  GET     /v1/users/ada/comments/post?user=cy
      401 401 403 403 200 401  GET     /v1/targets/memo/1/comments
      404 401 404 404 404 401  GET     T/comments/99999999
      401 401 403 403 404 401  GET     /v1/targets/memo/1/comments/99999999
      404 401 404 404 404 401  GET     T/comments/99999999/replies?limit=5
      401 401 403 403 404 401  GET     /v1/targets/memo/1/comments/99999999/replies
      401 401 404 404 404 401  DELETE  T/comments/99999999
      401 401 404 403 404 401  PATCH   T/comments/99999999?user=ada  {"text": "hi"}
      401 401 404 404 400 401  PATCH   T/comments/99999999           {"text": "hi"}
      401 401 403 403 404 401  PATCH   /v1/targets/memo/1/comments/99999999?user=ada  {"text": "hi"}
      401 401 403 403 200 401  GET     T/metadata
      401 401 403 403 200 401  PATCH   T/metadata  {"state": "open", "owner": "ada", "tags": ["a"]}
      401 401 403 403 204 401  DELETE  /v1/targets/memo/unowned
      200 401 200 200 200 401  GET     /v1/trending/post/stock?hours=3&limit=5
      401 401 403 403 200 401  GET     /v1/trending/post/report
      200 401 200 200 200 401  GET     /v1/trending/post/stock?tag=a
      200 401 200 200 200 401  GET     /v1/top/post/like?tag=a&limit=5
      401 401 403 403 200 401  GET     /v1/top/post/share
      401 401 403 403 200 401  GET     /v1/top/post/report
      401 401 403 403 200 401  GET     /v1/events?limit=5
      401 401 403 403 200 401  GET     /v1/events?type=post&counter=comment&from=now
      200 401 200 200 200 401  GET     /v1/openapi.json
      200 401 200 200 200 401  GET     /v1/docs
      200 401 200 200 200 401  GET     /v1/docs/start.js
      200 401 200 200 200 401  GET     /health/ready
      """;

  private static final String ADMIN_ROWS =
      """
      200 200 200 200 200 200  GET     /health/live
      200 200 200 200 200 200  GET     /health/ready
      200 200 200 200 200 200  GET     /metrics
      200 200 200 200 200 200  GET     /
      200 200 200 200 200 200  GET     /console/main.js
      401 401 401 401 401 200  GET     /admin/types
      401 401 401 401 401 200  GET     /admin/key
      401 401 401 401 401 200  GET     /admin/traffic
      401 401 401 401 401 200  GET     /admin/targets/post/ada/metadata
      401 401 401 401 401 200  PATCH   /admin/targets/post/ada/metadata  {"state": "open"}
      401 401 401 401 401 404  DELETE  /admin/targets/clip/1
      401 401 401 401 401 400  POST    /admin/targets/memo/same/merge  {"into": "same"}
      401 401 401 401 401 200  GET     /admin/users/ada/reactions/post/like?limit=5
      401 401 401 401 401 200  GET     /admin/users/ada/comments/post?limit=5
      401 401 401 401 401 200  GET     /admin/users/nobody-at-all/export
      401 401 401 401 401 200  GET     /admin/users/nobody-at-all/ban
      401 401 401 401 401 200  PUT     /admin/users/nobody-at-all/ban
      401 401 401 401 401 200  DELETE  /admin/users/nobody-at-all/ban
      401 401 401 401 401 202  POST    /admin/users/nobody-at-all/merge  {"into": "nobody-else"}
      401 401 401 401 401 200  GET     /admin/targets/post/ada?user=ada
      401 401 401 401 401 200  GET     /admin/targets/post/ada/reactions/dislike?limit=5
      401 401 401 401 401 200  GET     /admin/targets/post/ada/counters/report/history?days=7
      401 401 401 401 401 200  GET     /admin/trending/post/report?hours=3&limit=5
      404 404 404 404 404 404  PUT     /admin/try/post/ada/like?user=ada
      401 401 401 401 401 200  GET     /admin/summaries?limit=5
      401 401 401 401 401 200  GET     /admin/jobs?limit=5
      401 401 401 401 401 200  GET     /admin/status
      401 401 401 401 401 202  POST    /admin/reconcile
      401 401 401 401 401 202  DELETE  /admin/users/nobody-at-all
      401 401 401 401 401 404  GET     /admin/jobs/none
      401 401 401 401 401 200  PUT     /admin/targets/post/ada/shards  {"shards": 1}
      401 401 401 401 401 200  GET     /admin/targets/post/ada/shards
      401 401 401 401 401 200  GET     /admin/dead-letters?limit=5
      401 401 401 401 401 200  POST    /admin/dead-letters/replay
      """;

  record Row(
      boolean admin, List<Integer> statuses, String method, String uri, @Nullable String body) {
    Reply send(Client client) {
      return admin ? client.admin(method, uri, body) : client.call(method, uri, body);
    }

    /** Whether this row calls the route, given as <code>GET /a/{b}</code>. */
    boolean calls(String route) {
      return (method + " " + uri).matches(route.replaceAll("\\{\\w+}", "[^/?]+") + "(\\?.*)?");
    }

    @Override
    public String toString() {
      return method + " " + uri + (body == null ? "" : " " + body);
    }
  }

  private AccessTable() {}

  static List<Row> rows() {
    return Stream.concat(parse(ROWS, false), parse(ADMIN_ROWS, true)).toList();
  }

  static Client client(Who who) {
    return switch (who) {
      case NOBODY -> SharedGateway.ANONYMOUS;
      case BAD_TOKEN ->
          SharedGateway.SERVICE.withBearer(TokenSigner.secret(new byte[32]).token("ada"));
      case OWNER -> SharedGateway.user("ada");
      case OTHER_USER -> SharedGateway.user("bo");
      case SERVICE -> SharedGateway.SERVICE.withBearer(GatewayProcess.SERVICE_KEY);
      case ADMIN -> SharedGateway.SERVICE.withBearer(GatewayProcess.ADMIN_KEY);
    };
  }

  private static Stream<Row> parse(String table, boolean admin) {
    int callers = Who.values().length;
    var columns = Splitter.on(' ').omitEmptyStrings().trimResults().limit(callers + 3);
    return table
        .replace("KEPT_CART", SharedGateway.KEPT_CART)
        .lines()
        .map(columns::splitToList)
        .map(
            words ->
                new Row(
                    admin,
                    words.subList(0, callers).stream().map(Integer::valueOf).toList(),
                    words.get(callers),
                    words.get(callers + 1).replaceFirst("^T", "/v1/targets/post/ada"),
                    words.size() > callers + 2 ? words.get(callers + 2) : null));
  }
}

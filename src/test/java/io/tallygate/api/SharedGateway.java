package io.tallygate.api;

import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.JwksServer;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TokenSigner;
import java.util.List;
import java.util.regex.Pattern;

/** One gateway for the tests that break nothing. It takes every kind of token, and logs all. */
final class SharedGateway {
  static final TokenSigner PUBLISHED_RSA = TokenSigner.rsa("rsa");
  static final TokenSigner PUBLISHED_EC = TokenSigner.ec("ec");
  static final String ORIGIN = "https://app.example";
  static final String KEPT_CART =
      """
      {"user": "ada", "ttlSeconds": 86400, "lines": [{"type": "post", "id": "stocked", "counter": "stock", "amount": 1}]}""";
  static final Sql SQL = new Sql(TestServers.newDatabase());

  private static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote, write: users, list: public, top: true, history: 30d }
          dislike: { kind: reaction, group: vote, write: users }
          feature: { kind: reaction }
          view:    { kind: tally, write: users }
          share:   { kind: tally, top: true, history: 30d }
          visit:   { kind: tally, read: owner, history: 30d }
          report:  { kind: tally, read: service, list: public, trending: true, top: true, history: 30d }
          stock:   { kind: exact, read: public, write: users, list: public, trending: true }
          unread:  { kind: exact, read: owner, ownerMayReset: true }
          comment: { kind: comments, write: users, list: public, events: true, likes: remark.like }
        memo:
          comment: { kind: comments }
        poll:
          comment: { kind: comments, list: public, likes: ballot.like }
        remark:
          like:    { kind: reaction, write: users }
        ballot:
          like:    { kind: reaction, read: service }
      jwt: { jwksUrl: '%s', issuer: '%s', audience: %s }
      limits: { userWritesPerHour: 1000000, addressWritesPerMinute: 1000000 }
      http: { trustedProxies: 127.0.0.1, corsOrigins: '%s' }
      """;

  static final GatewayProcess PROCESS = start();
  static final Client SERVICE = PROCESS.client();
  static final Client ANONYMOUS = SERVICE.withBearer(null);

  static {
    SERVICE.call("PATCH", "/v1/targets/post/ada/metadata", "{\"owner\": \"ada\"}");
    SERVICE.add("stocked", "stock", 1000, "first");
    SERVICE.call("PUT", "/v1/reservations/kept", KEPT_CART);
  }

  private SharedGateway() {}

  static Client user(String id) {
    return SERVICE.withBearer(TokenSigner.SHARED.token(id));
  }

  /** Returns the routes that the listener on this port logged, such as {@code GET /health/live}. */
  static List<String> routes(int port) {
    var line = Pattern.compile("Route on \\S+:" + port + ": (.+)");
    return line.matcher(PROCESS.log()).results().map(found -> found.group(1)).distinct().toList();
  }

  private static GatewayProcess start() {
    var keys = Cleanup.atExit(new JwksServer().publish(PUBLISHED_RSA, PUBLISHED_EC));
    return Cleanup.atExit(GatewayProcess.of(SQL.url(), TestServers.newRedis()))
        .config(CONFIG.formatted(keys.url(), TokenSigner.ISSUER, TokenSigner.AUDIENCE, ORIGIN))
        .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
        .setting("TALLYGATE_LOG_LEVEL", "DEBUG")
        .jvmFlags(ProductLog.FLAG)
        .start();
  }
}

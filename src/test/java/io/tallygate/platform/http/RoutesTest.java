package io.tallygate.platform.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.tallygate.app.dev.Loopback;
import io.tallygate.config.HttpSettings;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.testing.Client;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.math.BigInteger;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
  private record NumberBody(@Nullable BigInteger n) {}

  private static final String POST = "POST /number HTTP/1.1\r\nHost: a\r\n";
  private static final String CHUNKED = POST + "Transfer-Encoding: chunked\r\n";
  private static final String LAST = "Connection: close\r\n\r\n";
  private static final Routes routes =
      new Routes()
          .get(
              "/echo/{word}",
              request -> text(request.path("word") + " " + request.query().all("q")))
          .put("/echo/{word}", request -> text(request.bearer() + " " + request.header("Note")))
          .post(
              "/number",
              request ->
                  request.body(NumberBody.class).compose(body -> text(body.n == null ? 0 : body.n)))
          .get(
              "/busy",
              request -> Future.failedFuture(new ProblemException(Problem.unavailable("Busy."))))
          .get("/broken", request -> text(Integer.parseInt("private")));

  private static Vertx vertx;
  private static int port;
  private static Client client;

  @BeforeAll
  static void listen() throws TimeoutException {
    vertx = Vertx.vertx();
    var address = HostAndPort.fromParts(Loopback.HOST, 0);
    port =
        HttpListener.listen(vertx, "test", address, routes, HttpSettings.PLAIN)
            .await(30, SECONDS)
            .port();
    client = new Client(port, port, null, null);
  }

  @AfterAll
  static void close() throws TimeoutException {
    vertx.close().await(30, SECONDS);
  }

  @Test
  void routesAreListedInOrder() {
    assertThat(routes.list())
        .map(Routes.Route::toString)
        .startsWith("GET /echo/{word}", "PUT /echo/{word}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /echo/a+b?q=a+b&q=a%2Bb     | a+b [a b, a+b]
          /echo/a%2Fb%3f?qq=1&q       | a/b? []
          /echo/%E6%96%87?q=a;q=b&&x= | 文 [a;q=b]
          /echo/%2541?word=other      | %41 []
          /echo/%2e%2e                | .. []
          """)
  void pathsAndQueriesAreDecodedOnce(String uri, String decoded) {
    assertThat(client.call("GET", uri).text()).isEqualTo(decoded);
  }

  @ParameterizedTest
  @CsvSource({
    "%ff",
    "%c0%af",
    "%ed%a0%80",
    "%e6%96",
    "a%",
    "a%4",
    "%zz",
    "%-1",
    "a?q=%ff",
    "\u00ff"
  })
  void badEncodingIsRefused(String tail) throws IOException {
    assertThat(exchange("GET /echo/" + tail + " HTTP/1.1\r\n" + LAST))
        .contains(" 400 ", "invalid_encoding");
  }

  @Test
  void unencodedBytesAreReadAsUtf8() throws IOException {
    String bytes = "\u00e6\u0096\u0087";

    assertThat(exchange("GET /echo/" + bytes + " HTTP/1.1\r\n" + LAST)).endsWith(bytes + " []");
    assertThat(exchange("PUT /echo/a HTTP/1.1\r\nNote: " + bytes + "\r\n" + LAST)).endsWith(bytes);
  }

  @Test
  void unknownPathsAndMethodsGetProblems() {
    var wrongMethod = client.call("DELETE", "/echo/a");

    assertThat(client.call("GET", "/echo/a/b").code()).isEqualTo("unknown_route");
    assertThat(wrongMethod.status()).isEqualTo(405);
    assertThat(wrongMethod.headers().get("Allow")).isEqualTo("GET, HEAD, PUT");
    assertThat(wrongMethod.headers().get("Content-Type")).isEqualTo("application/problem+json");
  }

  @Test
  void aPathIsMatchedExactlyAsItWasSent() throws IOException {
    assertThat(exchange("GET /echo/ HTTP/1.1\r\n" + LAST)).contains(" 200 ").endsWith("\n []");
    for (String path : List.of("/echo/a/", "//echo/a", "/echo//a", "/echo/b/../a", "/busy/")) {
      assertThat(exchange("GET " + path + " HTTP/1.1\r\n" + LAST)).contains("unknown_route");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Host:\r\n", "Host: a b\r\n", "Host: a%\r\n", "Host: a:b\r\n"})
  void aRequestNeedsNoValidHost(String host) throws IOException {
    assertThat(exchange("GET /echo/a HTTP/1.1\r\n" + host + LAST)).endsWith("a []");
  }

  @Test
  void headGivesTheHeadersOfGet() throws IOException {
    assertThat(exchange("HEAD /echo/abc HTTP/1.1\r\n" + LAST))
        .containsIgnoringCase("content-length: 6")
        .endsWith("\r\n\r\n");
  }

  @Test
  void problemsCarryTheirHeaders() {
    var basic = client.withHeader("Authorization", "Basic YTpi").call("PUT", "/echo/a");

    assertThat(basic.status()).isEqualTo(401);
    assertThat(basic.headers().get("WWW-Authenticate")).isEqualTo("Bearer");
    assertThat(client.call("GET", "/busy").headers().get("Retry-After")).isEqualTo("1");
  }

  @Test
  void repliesToCredentialsAreNeverCached() {
    var reply = client.withHeader("Authorization", "bearer  key").call("PUT", "/echo/a");

    assertThat(reply.text()).isEqualTo("key null");
    assertThat(reply.headers().get("Cache-Control")).isEqualTo("private, no-store");
    assertThat(client.call("PUT", "/echo/a").headers().get("Cache-Control")).isNull();
  }

  @Test
  void aFaultDoesNotShowItsCause() {
    var reply = client.call("GET", "/broken");

    assertThat(reply.status()).isEqualTo(500);
    assertThat(reply.text()).contains("internal_error").doesNotContain("private");
  }

  @Test
  void aBodyMayFillItsLimitButNotPassIt() {
    String full = "{\"n\":7}" + " ".repeat(BodyReader.MAX_BYTES - 7);

    assertThat(client.call("POST", "/number", full).text()).isEqualTo("7");
    assertThat(client.call("POST", "/number", full + " ").status()).isEqualTo(413);
    assertThat(client.call("POST", "/number", full.repeat(20)).status()).isEqualTo(413);
    assertThat(client.call("POST", "/number").text()).isEqualTo("0");
  }

  @Test
  void aChunkedBodyHasTheSameLimit() throws IOException {
    String kibibyte = "400\r\n" + " ".repeat(1024) + "\r\n";

    assertThat(exchange(CHUNKED + LAST + "3\r\n{\"n\r\n4\r\n\":7}\r\n0\r\n\r\n")).endsWith("7");
    assertThat(exchange(CHUNKED + "\r\n" + kibibyte.repeat(300) + "0\r\n\r\n")).contains(" 413 ");
  }

  @Test
  void anUnreadBodyDoesNotDisturbTheNextRequest() throws IOException {
    String first = "PUT /echo/a HTTP/1.1\r\nContent-Length: 3\r\n\r\nabc";

    assertThat(exchange(first + POST + "Content-Length: 7\r\n" + LAST + "{\"n\":7}"))
        .contains("null null")
        .endsWith("7");
  }

  @Test
  void aClientThatAsksFirstIsInvitedOnlyIfItsBodyFits() throws IOException {
    String asking = POST + "Expect: 100-continue\r\nContent-Length: ";

    assertThat(statusLine(asking + "7\r\n\r\n")).isEqualTo("HTTP/1.1 100");
    assertThat(statusLine(asking + "300000\r\n\r\n")).isEqualTo("HTTP/1.1 413");
    assertThat(exchange(asking + "7\r\n" + LAST + "{\"n\":7}")).endsWith("7");
  }

  @Test
  void malformedHttpGetsProblems() throws IOException {
    assertThat(exchange("GET /echo/a b HTTP/1.1\r\n\r\n")).contains(" 400 ", "malformed_http");
    assertThat(exchange(POST + "Content-Length: x\r\n\r\n")).contains(" 400 ", "malformed_http");
    assertThat(exchange(CHUNKED + "\r\nzz\r\n")).contains(" 400 ", "malformed_http");
    assertThat(exchange("OPTIONS * HTTP/1.1\r\n" + LAST)).contains("unknown_route");
    assertThat(exchange("GET ?a HTTP/1.1\r\n" + LAST)).contains("unknown_route");
    assertThat(client.call("GET", "/" + "a".repeat(66_000)).code()).isEqualTo("uri_too_long");
    assertThat(client.withHeader("Note", "a".repeat(17_000)).call("GET", "/").code())
        .isEqualTo("headers_too_large");
  }

  private static Future<Response> text(Object body) {
    return Future.succeededFuture(Response.text("text/plain", body.toString()));
  }

  /** Sends one byte for each char, and returns all that comes until the server closes. */
  private static String exchange(String request) throws IOException {
    return exchange(request, Integer.MAX_VALUE);
  }

  private static String exchange(String request, int mostBytes) throws IOException {
    try (var socket = new Socket(InetAddresses.forString(Loopback.HOST), port)) {
      socket.setSoTimeout(10_000);
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readNBytes(mostBytes), ISO_8859_1);
    }
  }

  private static String statusLine(String request) throws IOException {
    return exchange(request, "HTTP/1.1 200".length());
  }
}

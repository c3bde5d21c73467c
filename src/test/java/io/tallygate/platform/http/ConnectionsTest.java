package io.tallygate.platform.http;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.tallygate.app.dev.Loopback;
import io.tallygate.config.Settings;
import io.tallygate.testing.Certificate;
import io.tallygate.testing.Client;
import io.tallygate.testing.Waiting;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.math.BigInteger;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Protocols, and what a listener does about clients that are slow or too many. */
@Tag("slow")
class ConnectionsTest {
  private record NumberBody(@Nullable BigInteger n) {}

  private static final int MAX_CONNECTIONS = 4;
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final String GET = "GET /large HTTP/1.1\r\n\r\n";
  private static final String POST = "POST /number HTTP/1.1\r\nContent-Length: 900\r\n\r\n";

  private final Routes routes =
      new Routes()
          .get("/large", request -> text("a".repeat(100_000)))
          .post(
              "/number",
              request ->
                  request.body(NumberBody.class).compose(body -> text(body.n == null ? 0 : body.n)))
          .delete("/number", request -> succeededFuture(Response.empty(204)));
  private final Vertx vertx =
      Vertx.builder().withTransport(new ConnectionLimitingTransport(MAX_CONNECTIONS)).build();
  @TempDir Path folder;
  private int port;
  private HttpClientAgent client;

  @AfterEach
  void close() throws TimeoutException {
    vertx.close().await(30, SECONDS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void http2CarriesBodiesOfUnknownLength(boolean secure) throws Exception {
    var options = http2();
    listen(secure ? tls(options) : "");
    client = vertx.createHttpClient(options);

    assertThat(send("POST", "/number", "{\"n\":7}")).isEqualTo("HTTP_2 200 7");
    assertThat(send("POST", "/number", "")).isEqualTo("HTTP_2 200 0");
    assertThat(send("POST", "/number", " ".repeat(300_000))).startsWith("HTTP_2 413");
    assertThat(send("DELETE", "/number?" + "a".repeat(61_000), "")).isEqualTo("HTTP_2 204 ");
    assertThat(send("GET", "/large", "")).isEqualTo("HTTP_2 200 " + "a".repeat(100_000));
    assertThat(send("HEAD", "/large", "")).isEqualTo("HTTP_2 200 ");
  }

  /** The JDK's client asks for the upgrade unless told not to. */
  @ParameterizedTest
  @CsvSource({"0, false", "0, true", "200000, false", "200000, true"})
  void aRequestThatUpgradesToHttp2KeepsItsBody(int padding, boolean chunked) throws Exception {
    listen("");
    var body = BodyPublishers.ofString(" ".repeat(padding) + "{\"n\":7}");
    var request =
        HttpRequest.newBuilder(URI.create("http://" + Loopback.HOST + ":" + port + "/number"))
            .POST(chunked ? BodyPublishers.fromPublisher(body) : body)
            .timeout(Duration.ofSeconds(5))
            .build();
    var jdk = HttpClient.newHttpClient();

    for (int n = 0; n < 2; n++) {
      var reply = jdk.send(request, BodyHandlers.ofString());

      assertThat(reply.version() + " " + reply.body()).isEqualTo("HTTP_2 7");
    }
  }

  @Test
  void tlsServesHttp1Too() throws Exception {
    var options = new HttpClientOptions();
    listen(tls(options));
    client = vertx.createHttpClient(options);

    assertThat(send("POST", "/number", "{\"n\":7}")).isEqualTo("HTTP_1_1 200 7");
  }

  @Test
  void aReplyWithNoBodyHasNoContentHeaders() throws Exception {
    listen("");

    var reply = new Client(port, port, null, null).call("DELETE", "/number");

    assertThat(reply.status()).isEqualTo(204);
    assertThat(reply.headers().names()).containsExactlyInAnyOrder("date", "x-request-id");
  }

  @Test
  void everyReplyHasTheDate() throws Exception {
    listen("");
    var raw = new Client(port, port, null, null);
    Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    var replies =
        List.of(
            raw.call("GET", "/large"),
            raw.call("GET", "/absent"),
            raw.withHeader("If-None-Match", "*").call("GET", "/large"),
            raw.call("GET", "/" + "a".repeat(66_000)));

    assertThat(replies).extracting(reply -> reply.status()).containsExactly(200, 404, 304, 414);
    assertThat(replies)
        .map(reply -> Instant.from(RFC_1123_DATE_TIME.parse(reply.headers().get("Date"))))
        .allSatisfy(date -> assertThat(date).isBetween(before, Instant.now()));
    String first = replies.get(0).headers().get("Date");
    Waiting.until(
        "it moves on",
        TIMEOUT,
        () -> !raw.call("GET", "/absent").headers().get("Date").equals(first));
  }

  @Test
  void aBodyThatStallsGets408() throws Exception {
    listen("bodyTimeout: 100ms");
    client = vertx.createHttpClient(http2());

    try (var socket = connect(POST + "{")) {
      assertThat(statusLine(socket)).isEqualTo("HTTP/1.1 408");
    }
    assertThat(exchange("POST", "/number", request -> request.write("{"))).startsWith("HTTP_2 408");
  }

  @Test
  void silentSlowAndDeafClientsAreClosed() throws Exception {
    listen("idleTimeout: 1s");

    try (var silent = connect("");
        var slowHeaders = connect("GET /large HTTP/1.1\r\nNote: ");
        var slowBody = connect(POST);
        var deaf = connect(GET.repeat(500))) {
      Waiting.until(
          "the gateway has closed all that go on sending",
          TIMEOUT,
          () ->
              Stream.of(slowHeaders, slowBody, deaf)
                  .filter(ConnectionsTest::takesMore)
                  .toList()
                  .isEmpty());
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void anIdleHttp2ConnectionIsClosed() throws Exception {
    listen("idleTimeout: 1s");

    try (var socket = connect("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0")) {
      assertThat(socket.getInputStream().readAllBytes()).isNotEmpty();
    }
  }

  @Test
  void connectionsPastTheLimitAreClosedUntilThereIsRoom() throws Exception {
    listen("");
    var silent = new ArrayList<Socket>();
    for (int n = 0; n < MAX_CONNECTIONS; n++) {
      silent.add(connect(""));
    }

    assertThat(isServed()).isFalse();
    for (var socket : silent) {
      socket.close();
    }
    Waiting.until("a new connection is served", TIMEOUT, this::isServed);
  }

  private void listen(String http) throws IOException, TimeoutException {
    var file = Files.writeString(folder.resolve("settings.yaml"), "http: {" + http + "}");
    var settings = Settings.load(Map.of("TALLYGATE_CONFIG", file.toString())).http();
    var address = HostAndPort.fromParts(Loopback.HOST, 0);
    port = HttpListener.listen(vertx, "test", address, routes, settings).await(30, SECONDS).port();
  }

  private static HttpClientOptions http2() {
    return new HttpClientOptions()
        .setProtocolVersion(HttpVersion.HTTP_2)
        .setUseAlpn(true)
        .setHttp2ClearTextUpgrade(false);
  }

  /** Makes the client trust a new certificate, and returns the setting that serves it. */
  private static String tls(HttpClientOptions client) {
    var certificate = Certificate.create();
    client.setSsl(true).setTrustOptions(new PemTrustOptions().addCertPath("" + certificate.file()));
    return "tls: {certificateFile: '%s', keyFile: '%s'}"
        .formatted(certificate.file(), certificate.keyFile());
  }

  private String send(String method, String uri, String body) throws TimeoutException {
    return exchange(method, uri, request -> request.write(body).onSuccess(sent -> request.end()));
  }

  /** Returns the reply's version, status and body. */
  private String exchange(String method, String uri, Consumer<HttpClientRequest> write)
      throws TimeoutException {
    Promise<String> reply = Promise.promise();
    vertx.runOnContext(
        ignored ->
            client
                .request(HttpMethod.valueOf(method), port, Loopback.HOST, uri)
                .onSuccess(request -> write.accept(request.setChunked(true)))
                .compose(HttpClientRequest::response)
                .compose(
                    head ->
                        head.body()
                            .map(body -> head.version() + " " + head.statusCode() + " " + body))
                .onComplete(reply));
    return reply.future().await(30, SECONDS);
  }

  private Socket connect(String firstBytes) throws IOException {
    var socket = new Socket(InetAddresses.forString(Loopback.HOST), port);
    socket.setSoTimeout((int) TIMEOUT.toMillis());
    socket.getOutputStream().write(firstBytes.getBytes(ISO_8859_1));
    return socket;
  }

  private boolean isServed() throws IOException {
    try (var socket = connect(GET)) {
      return statusLine(socket).equals("HTTP/1.1 200");
    } catch (SocketException reset) {
      return false;
    }
  }

  private static boolean takesMore(Socket socket) {
    try {
      socket.getOutputStream().write(' ');
      return true;
    } catch (IOException closed) {
      return false;
    }
  }

  private static String statusLine(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), ISO_8859_1);
  }

  private static Future<Response> text(Object body) {
    return succeededFuture(Response.text("text/plain", body.toString()));
  }
}

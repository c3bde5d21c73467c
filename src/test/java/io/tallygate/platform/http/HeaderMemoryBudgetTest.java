package io.tallygate.platform.http;

import static io.tallygate.testing.RawSockets.HTTP2_START;
import static io.tallygate.testing.RawSockets.frame;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.tallygate.testing.Certificate;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RawSockets;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Clients that leave more in request lines and headers than a small heap can hold. */
@Tag("slow")
class HeaderMemoryBudgetTest {
  private static final SocketFactory CLEAR = SocketFactory.getDefault();
  private static final int CLIENTS = 3000;
  private static final String LONG_LINE = "GET /v1/targets/post?id=" + "a".repeat(60_000);

  /** The longest feed that the API takes: 100 ids of 200 bytes, all percent-encoded. */
  private static final String LONG_FEED =
      IntStream.range(0, 100)
          .mapToObj(n -> "id=" + Client.encode("é".repeat(98) + n))
          .collect(joining("&", "/v1/targets/post?", ""));

  private static GatewayProcess plain;
  private static GatewayProcess secure;
  private static SocketFactory tls;

  private final List<Socket> clients = new ArrayList<>();

  @BeforeAll
  static void start() {
    var certificate = Certificate.create();
    tls = RawSockets.trusting(certificate);
    plain = smallGateway("").launch();
    secure =
        smallGateway(
                "http: { tls: { certificateFile: '%s', keyFile: '%s' } }"
                    .formatted(certificate.file(), certificate.keyFile()))
            .start();
    plain.awaitReady();
  }

  @AfterAll
  static void stop() {
    plain.close();
    secure.close();
  }

  @AfterEach
  void disconnect() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
  }

  static Stream<Named<String>> stalls() {
    String fragment = "a".repeat(16_000);
    return Stream.of(
        named("in a request line", LONG_LINE),
        named("after a long request", LONG_LINE + " HTTP/1.1\r\n\r\n"),
        named("behind a short request", "GET / HTTP/1.1\r\n\r\n" + LONG_LINE),
        named("among many short headers", "GET / HTTP/1.1\r\n" + "a:b\r\n".repeat(700)),
        named(
            "in an HTTP/2 header block",
            HTTP2_START + frame(1, 0, 1, fragment) + frame(9, 0, 1, fragment).repeat(3)));
  }

  @ParameterizedTest
  @MethodSource("stalls")
  void stalledClientsAreClosedAndOthersServed(String sent) throws IOException {
    try (var ordinary = RawSockets.open(CLEAR, plain.port())) {
      stall(CLEAR, plain.port(), CLIENTS, sent);

      assertServes(plain, CLEAR);
      RawSockets.write(ordinary, "GET /health/ready HTTP/1.1\r\nConnection: close\r\n\r\n");
      assertThat(ordinary.getInputStream().readAllBytes()).asString().startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void theAdminListenerIsBoundedToo() throws IOException {
    stall(CLEAR, plain.adminPort(), CLIENTS, LONG_LINE);

    assertServes(plain, CLEAR);
  }

  @Test
  void http2StreamsThatAreNeverEndedCount() throws IOException {
    // In HPACK: GET, http, the path /, and a header "a" with a value of 127 + 120 * 128 bytes.
    String headers = "\202\206\204\0\1a\177\200\170" + "b".repeat(127 + 120 * 128);
    String streams =
        IntStream.range(0, 90).mapToObj(n -> frame(1, 4, 2 * n + 1, headers)).collect(joining());

    stall(CLEAR, plain.port(), 120, HTTP2_START + streams);

    assertServes(plain, CLEAR);
  }

  @Test
  void clientsThatAllSendWhileTheGatewayPausesAreBounded() throws IOException {
    stall(CLEAR, plain.port(), CLIENTS, "G");
    assertThat(RawSockets.get(CLEAR, plain.port(), "/health/ready")).startsWith("HTTP/1.1 200");
    plain.freeze();
    try {
      clients.forEach(client -> sendUnlessClosed(client, LONG_LINE.substring(1)));
    } finally {
      plain.thaw();
    }

    awaitServing(plain, CLEAR);
  }

  @Test
  void unfinishedTlsHandshakesCount() throws IOException {
    // A full record with the start of a ClientHello of 32,000 bytes, and most of the next.
    String record = "\26\3\1\76\200";
    String hello = "\1\0\175\0" + "a".repeat(15_996);

    stall(CLEAR, secure.port(), CLIENTS, record + hello + record + "a".repeat(15_000));

    assertServes(secure, tls);
    assertThat(secure.log()).contains("silent longest");
  }

  @Test
  void requestLinesInsideTlsCount() throws IOException {
    stall(tls, secure.port(), 70, LONG_LINE + " HTTP/1.1\r\n" + "a:b\r\n".repeat(3000));

    assertServes(secure, tls);
  }

  @Test
  void bodiesDoNotCount() throws IOException {
    String body = "{\"changes\": [" + " ".repeat(100_000) + "]}";
    String batch =
        "POST /v1/changes HTTP/1.1\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(GatewayProcess.SERVICE_KEY, body.length(), body);

    for (int n = 0; n < 300; n++) {
      stall(CLEAR, plain.port(), 1, batch);
      assertThat(clients.get(n).getInputStream().readNBytes(12)).asString().endsWith("200");
    }

    for (Socket client : clients) {
      RawSockets.write(client, "GET /health/ready HTTP/1.1\r\nConnection: close\r\n\r\n");
      assertThat(client.getInputStream().readAllBytes()).asString().contains("ready");
    }
  }

  private static GatewayProcess smallGateway(String config) {
    return GatewayProcess.of(TestServers.newDatabase(), null)
        .config(config)
        .jvmFlags("-Xmx128m", "-XX:+ExitOnOutOfMemoryError");
  }

  private void stall(SocketFactory factory, int port, int count, String sent) throws IOException {
    for (int n = 0; n < count; n++) {
      var client = RawSockets.open(factory, port);
      clients.add(client);
      sendUnlessClosed(client, sent);
    }
  }

  private static void sendUnlessClosed(Socket client, String sent) {
    try {
      RawSockets.write(client, sent);
    } catch (IOException closed) {
      // The gateway may close a client before it has sent everything.
    }
  }

  private void assertServes(GatewayProcess gateway, SocketFactory factory) throws IOException {
    try {
      clients.get(0).getInputStream().transferTo(OutputStream.nullOutputStream());
    } catch (SocketException | SSLException reset) {
      // That is a close too. A connection that stays open ends in a timeout, which fails the test.
    }
    awaitServing(gateway, factory);
  }

  /** A long request can be dropped while the gateway is still reading the others. */
  private static void awaitServing(GatewayProcess gateway, SocketFactory factory) {
    Waiting.until(
        "the longest feed is served",
        Duration.ofSeconds(20),
        () -> {
          assertThat(gateway.process()).as(gateway.log()).isPresent();
          try {
            return RawSockets.get(factory, gateway.port(), LONG_FEED).startsWith("HTTP/1.1 200");
          } catch (IOException dropped) {
            return false;
          }
        });
    assertThat(gateway.client().isReady()).isTrue();
    assertThat(gateway.log()).doesNotContain("OutOf", "ERROR");
  }
}

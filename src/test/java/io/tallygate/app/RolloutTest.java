package io.tallygate.app;

import static io.tallygate.testing.RawSockets.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.platform.Version;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.RawSockets;
import io.tallygate.testing.TestServers;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What an operator and a load balancer see of a gateway that is being replaced. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class RolloutTest {
  private static final int DATA = 0;
  private static final int GOAWAY = 7;

  private static GatewayProcess gateway;

  @BeforeAll
  static void start() {
    gateway =
        GatewayProcess.of(TestServers.newDatabase(), null).config("shutdownDelay: 5m").start();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  @Order(1)
  void theVersionIsShown() {
    assertThat(Version.NUMBER).matches("\\d+\\.\\d+\\.\\d+.*");
    assertThat(gateway.run("--version").out().strip()).isEqualTo("Tallygate " + Version.NUMBER);
    assertThat(gateway.run("serve", "--version").out()).contains(Version.NUMBER);
    assertThat(gateway.client().status().body().getString("version")).isEqualTo(Version.NUMBER);
    assertThat(MetricsScrape.of(gateway.client()).sum("tallygate_build_info", Version.NUMBER))
        .isOne();
  }

  @Test
  @Order(2)
  void aStoppingGatewayServesOnAndAsksClientsToLeave() throws IOException {
    assertThat(gateway.client().read("1").headers().get("Connection")).isNull();
    try (var http1 = connect("");
        var http2 = connect(RawSockets.HTTP2_START + readiness(1))) {
      assertThat(next(DATA, http2)).asString().contains("ready");

      gateway.signalTermination();

      assertThat(ByteBuffer.wrap(next(GOAWAY, http2)).getInt()).isEqualTo(Integer.MAX_VALUE);
      RawSockets.write(http2, readiness(3));
      assertThat(next(DATA, http2)).as("a request on its way").asString().contains("stopping");
      assertLastReply(http1, "GET /health/ready HTTP/1.1\r\n\r\n", 503);
    }
    try (var http1 = connect("");
        var http2 = connect(RawSockets.HTTP2_START + readiness(1))) {
      assertLastReply(http1, "GET /v1/targets/post/1 HTTP/1.1\r\n\r\n", 200);
      next(GOAWAY, http2);
      assertThat(next(DATA, http2)).asString().contains("stopping");
    }
    assertThat(gateway.client().react("1", "like", "ada").count("like")).isOne();
  }

  private static void assertLastReply(Socket socket, String request, int status)
      throws IOException {
    RawSockets.write(socket, request);
    assertThat(socket.getInputStream().readAllBytes())
        .asString()
        .startsWith("HTTP/1.1 " + status)
        .containsIgnoringCase("connection: close")
        .endsWith("}");
  }

  private static Socket connect(String firstBytes) throws IOException {
    var socket = RawSockets.open(SocketFactory.getDefault(), gateway.port());
    RawSockets.write(socket, firstBytes);
    return socket;
  }

  /** A whole request in HPACK: GET, http, the path and an authority. */
  private static String readiness(int stream) {
    return frame(1, 5, stream, "\202\206\4\15/health/ready\1\1a");
  }

  /** Skips to the next HTTP/2 frame of this type, and returns its payload. */
  private static byte[] next(int type, Socket socket) throws IOException {
    var input = new DataInputStream(socket.getInputStream());
    while (true) {
      int lengthAndType = input.readInt();
      input.skipNBytes(5);
      byte[] payload = input.readNBytes(lengthAndType >>> 8);
      if ((lengthAndType & 0xff) == type) {
        return payload;
      }
    }
  }
}

package io.tallygate.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.testing.Reply;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.URL;
import java.util.Scanner;

/** An anonymous caller's stream of live counts, and its reply as far as the first event. */
record OpenStream(HttpURLConnection connection, Reply reply) implements AutoCloseable {
  static final String MEDIA_TYPE = "text/event-stream";

  static OpenStream of(int port, String path) throws IOException {
    var url = new URL("http", InetAddress.getLoopbackAddress().getHostAddress(), port, path);
    var connection = (HttpURLConnection) url.openConnection();
    connection.setReadTimeout(15_000);
    connection.setRequestProperty("Accept", MEDIA_TYPE);
    String first = new Scanner(connection.getInputStream(), UTF_8).useDelimiter("\n\n").next();
    var type = MultiMap.caseInsensitiveMultiMap().add("Content-Type", connection.getContentType());
    return new OpenStream(
        connection, new Reply("GET", path, connection.getResponseCode(), type, first));
  }

  /** Returns the JSON of the first event. */
  String data() {
    return reply.text().replaceFirst("(?s).*event: targets\ndata: ", "");
  }

  @Override
  public void close() {
    connection.disconnect();
  }
}

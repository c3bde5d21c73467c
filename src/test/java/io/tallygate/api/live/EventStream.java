package io.tallygate.api.live;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.GatewayProcess;
import io.vertx.core.json.JsonObject;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client of one stream of server-sent events. */
final class EventStream implements AutoCloseable {
  private static final String END = "the end";

  final HttpResponse<Stream<String>> response;

  private final BlockingQueue<String> data = new LinkedBlockingQueue<>();

  EventStream(GatewayProcess gateway, String query, @Nullable String credential) {
    this(gateway, query, credential, HttpClient.Version.HTTP_1_1);
  }

  EventStream(
      GatewayProcess gateway,
      String query,
      @Nullable String credential,
      HttpClient.Version version) {
    var request =
        HttpRequest.newBuilder(URI.create(gateway.url() + "/v1/targets" + query))
            .version(version)
            .header("Accept", "text/event-stream");
    if (credential != null) {
      request.header("Authorization", "Bearer " + credential);
    }
    response =
        HttpClient.newHttpClient()
            .sendAsync(request.build(), HttpResponse.BodyHandlers.ofLines())
            .join();
    var reader = new Thread(this::read);
    reader.setDaemon(true);
    reader.start();
  }

  /** Returns the entries of the next event, as "ID COUNTS" or "ID CODE". */
  List<String> next() {
    return new JsonObject(take())
        .getJsonArray("items").stream()
            .map(JsonObject.class::cast)
            .map(
                item -> {
                  assertThat(item.fieldNames()).doesNotContain("mine");
                  JsonObject problem = item.getJsonObject("problem");
                  return item.getString("id")
                      + " "
                      + (problem == null
                          ? item.getJsonObject("counts").getMap()
                          : problem.getString("code"));
                })
            .toList();
  }

  /** Skips events until one has this entry, and returns how many it read. */
  int await(String entry) {
    int events = 1;
    while (!next().contains(entry)) {
      events++;
    }
    return events;
  }

  /** Skips events until the stream ends. A connection that is cut does not count as an end. */
  void expectEnd() {
    String next = take();
    while (next.startsWith("{")) {
      next = take();
    }
    assertThat(next).isEqualTo(END);
  }

  @Override
  public void close() {
    response.body().close();
  }

  private String take() {
    try {
      return requireNonNull(data.poll(20, TimeUnit.SECONDS), "No event came");
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void read() {
    try {
      response
          .body()
          .filter(line -> line.startsWith("data: "))
          .forEach(line -> data.add(line.substring("data: ".length())));
      data.add(END);
    } catch (UncheckedIOException e) {
      data.add(e.toString());
    }
  }
}

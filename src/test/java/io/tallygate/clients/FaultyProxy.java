package io.tallygate.clients;

import io.tallygate.app.dev.Loopback;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The network between one device and the gateway: an HTTP proxy that drops, delays and repeats as a
 * scenario's steps tell it to. Its state is confined to its own event loop.
 */
final class FaultyProxy implements AutoCloseable {
  private static final List<String> RANDOM_FAULTS =
      List.of("dropReply", "repeat", "dropRequest", "delay", "none", "none", "none");

  private record Held(Exchange exchange, Supplier<Future<?>> proceed) {}

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final Context context = vertx.getOrCreateContext();
  private final HttpClient gateway;
  private final int port;
  private final Set<HttpConnection> connections = new HashSet<>();
  private final List<Exchange> log = new ArrayList<>();
  private final List<JsonObject> plannedFaults = new ArrayList<>();
  private final List<Held> held = new ArrayList<>();
  private boolean offline;
  private @Nullable Random random;

  FaultyProxy(int gatewayPort) {
    var toGateway =
        new HttpClientOptions().setDefaultHost(Loopback.HOST).setDefaultPort(gatewayPort);
    gateway = vertx.createHttpClient(toGateway, new PoolOptions().setHttp1MaxSize(50));
    port =
        vertx
            .createHttpServer(
                new HttpServerOptions()
                    .setMaxInitialLineLength(8192)
                    .setHttp2ClearTextEnabled(false))
            .exceptionHandler(reset -> {})
            .connectionHandler(connections::add)
            .requestHandler(
                request -> request.body().onSuccess(body -> handle(new Exchange(request, body))))
            .listen(0, Loopback.HOST)
            .await()
            .actualPort();
  }

  String url() {
    return "http://" + Loopback.HOST + ":" + port;
  }

  @Nullable Object perform(JsonObject step) {
    Promise<Object> result = Promise.promise();
    context.runOnContext(
        now -> Future.succeededFuture(step).compose(this::performNow).onComplete(result));
    return result.future().await();
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private Future<Object> performNow(JsonObject step) {
    String to = step.getString("to", "");
    switch (step.getString("do")) {
      case "requests" -> {
        return Future.succeededFuture(requests(to));
      }
      case "release" -> {
        return release(to).mapEmpty();
      }
      case "goOffline" -> {
        offline = true;
        connections.forEach(HttpConnection::close);
      }
      case "goOnline" -> offline = false;
      case "cutConnections" -> connections.forEach(HttpConnection::close);
      case "misbehave" -> random = new Random(step.getLong("seed"));
      case "dropReply", "repeat", "answer", "holdRequest", "holdReply" ->
          plannedFaults.addAll(Collections.nCopies(step.getInteger("times", 1), step));
      default -> throw new AssertionError("A network cannot " + step.getString("do"));
    }
    return Future.succeededFuture();
  }

  private void handle(Exchange exchange) {
    if (offline) {
      exchange.disconnect();
    } else {
      log.add(exchange);
      serve(exchange, faultFor(exchange)).onFailure(broken -> exchange.disconnect());
    }
  }

  private Future<?> serve(Exchange exchange, JsonObject fault) {
    Supplier<Future<HttpClientResponse>> forward = () -> exchange.forward(gateway);
    Supplier<Future<?>> forwardAndDiscard =
        () -> forward.get().onSuccess(reply -> reply.request().reset());
    return switch (fault.getString("do")) {
      case "answer" -> exchange.answer(fault);
      case "dropRequest" -> exchange.disconnect();
      case "dropReply" -> forwardAndDiscard.get().compose(applied -> exchange.disconnect());
      case "repeat" ->
          forwardAndDiscard.get().compose(first -> forward.get()).compose(exchange::relay);
      case "delay" ->
          forward.get().compose(reply -> vertx.timer(300).compose(late -> exchange.relay(reply)));
      // Nobody waits for the reply, because the scenario has cut the connection by then.
      case "holdRequest" -> hold(exchange, forwardAndDiscard);
      case "holdReply" ->
          forward.get().compose(reply -> hold(exchange, () -> relayInBackground(exchange, reply)));
      default -> forward.get().compose(exchange::relay);
    };
  }

  private JsonObject faultFor(Exchange exchange) {
    for (var faults = plannedFaults.iterator(); faults.hasNext(); ) {
      JsonObject fault = faults.next();
      if (exchange.matches(fault.getString("to"))) {
        faults.remove();
        return fault;
      }
    }
    return JsonObject.of(
        "do", random == null ? "none" : RANDOM_FAULTS.get(random.nextInt(RANDOM_FAULTS.size())));
  }

  private Future<?> hold(Exchange exchange, Supplier<Future<?>> proceed) {
    held.add(new Held(exchange, proceed));
    return Future.succeededFuture();
  }

  /** A stream's reply does not end, so a release cannot wait for it. */
  private static Future<?> relayInBackground(Exchange exchange, HttpClientResponse reply) {
    exchange.relay(reply).onFailure(broken -> exchange.disconnect());
    return Future.succeededFuture();
  }

  private Future<?> release(String to) {
    var released = held.stream().filter(each -> each.exchange().matches(to)).toList();
    held.removeAll(released);
    return released.isEmpty()
        ? Future.failedFuture("Nothing is held")
        : Future.all(released.stream().map(each -> each.proceed().get()).toList());
  }

  private JsonArray requests(String to) {
    var matching = log.stream().filter(exchange -> exchange.matches(to)).toList();
    var described = new JsonArray();
    for (int i = 0; i < matching.size(); i++) {
      described.add(matching.get(i).describe(matching.get(Math.max(0, i - 1))));
    }
    return described;
  }
}

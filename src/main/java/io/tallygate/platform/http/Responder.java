package io.tallygate.platform.http;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.HttpSettings;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.metrics.RouteMeter;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a request to its route. The one place where answers and faults become HTTP replies. */
final class Responder {
  private static final Logger log = LoggerFactory.getLogger(Responder.class);
  private static final CharSequence PRIVATE = HttpHeaders.createOptimized("private, no-store");
  private static final Problem FAULT =
      Problem.of(500, "internal_error", "The gateway failed; its log has the cause.");

  private final Routes routes;
  private final List<RouteMeter> meters;
  private final RouteMeter unrouted;
  private final Cors cors;
  private final PublicCaching caching;
  private final Duration bodyTimeout;
  private final KeepAlive keepAlive;

  Responder(String listener, Routes routes, HttpSettings settings, KeepAlive keepAlive) {
    this.meters =
        routes.list().stream().map(route -> new RouteMeter(listener, route.toString())).toList();
    this.unrouted = new RouteMeter(listener, "none");
    this.routes = routes;
    this.keepAlive = keepAlive;
    this.cors = new Cors(settings.corsOrigins());
    this.caching = new PublicCaching(settings.publicMaxAge());
    this.bodyTimeout = settings.bodyTimeout();
  }

  void serve(HttpServerRequest request) {
    long startNanos = System.nanoTime();
    HeaderMeter headerMeter = HeaderMeter.of(request.connection());
    if (headerMeter != null) {
      headerMeter.requestBegan(request);
    }
    List<String> path = Route.split(Routes.pathOf(request));
    int place = routes.find(request, path);
    RouteMeter meter = place == Routes.NONE ? unrouted : meters.get(place);
    Body body = Body.mayFollow(request) ? new Body(request, bodyTimeout, headerMeter) : null;
    Future<Response> answer =
        Cors.isPreflight(request)
            ? succeededFuture(cors.preflight(request))
            : routes.answer(place, request, path, body);
    answer.onComplete(
        (response, failure) -> {
          if (body != null) {
            body.discardRest();
          }
          if (headerMeter != null) {
            headerMeter.requestAnswered();
          }
          String id = RequestIds.of(request);
          Response reply = failure == null ? response : explain(request, id, failure);
          meter.record(send(request, id, reply), startNanos);
        });
  }

  private static Response explain(HttpServerRequest request, String id, Throwable failure) {
    if (failure instanceof ProblemException refused) {
      return Response.problem(refused.problem());
    }
    // The path stays out of the log, because it holds callers' ids.
    log.error("The {} request {} failed", request.method(), id, failure);
    return Response.problem(FAULT);
  }

  /** Returns the status, also if the client has left. */
  private int send(HttpServerRequest request, String id, Response answer) {
    if (request.response().closed()) {
      return answer.status();
    }
    boolean anonymous = !request.headers().contains(HttpHeaders.AUTHORIZATION);
    Response response =
        anonymous && Routes.isRead(request) ? caching.apply(request, answer) : answer;
    HttpServerResponse out =
        response.describeOn(request.response()).putHeader(RequestIds.HEADER, id);
    if (!anonymous) {
      out.putHeader(HttpHeaders.CACHE_CONTROL, PRIVATE);
    }
    cors.describe(request, anonymous);
    keepAlive.beforeReply(request);
    if (response.contentType() == null) {
      out.end();
    } else if (request.method().equals(HttpMethod.HEAD)) {
      out.putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(response.body().length())).end();
    } else {
      out.end(response.body());
    }
    return response.status();
  }
}

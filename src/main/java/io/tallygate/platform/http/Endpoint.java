package io.tallygate.platform.http;

import io.tallygate.model.ProblemException;
import io.vertx.core.Future;

/** The code behind a route. */
@FunctionalInterface
public interface Endpoint {
  /** To send an error response, throw a {@link ProblemException} or fail the future with one. */
  Future<Response> handle(ApiRequest request);
}

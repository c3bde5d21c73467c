package io.tallygate.platform.http;

import io.tallygate.model.ProblemException;
import io.vertx.core.Future;

/**
 * What a route does. To refuse, it throws a {@link ProblemException} or fails its future with one.
 */
@FunctionalInterface
public interface Endpoint {

  Future<Response> answer(Call call);
}

package io.tallygate.http;

import io.vertx.core.Future;

/** What a route does. To refuse, it throws a {@link Refusal} or fails its future with one. */
@FunctionalInterface
public interface Endpoint {

  Future<Response> answer(Call call);
}

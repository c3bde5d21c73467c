package io.tallygate.counters;

import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.vertx.core.Future;
import java.util.List;

/**
 * Reads targets for the routes. Its futures complete within seconds. A store that cannot answer
 * does not fail them: the answer is then a {@link Problem} with status 503.
 */
public interface CounterReader {
  /** Returns an answer for each request, in order. */
  Future<List<Answer>> readAll(List<Request.Read> requests);

  default Future<Answer> read(Request.Read request) {
    return readAll(List.of(request)).map(answers -> answers.get(0));
  }
}

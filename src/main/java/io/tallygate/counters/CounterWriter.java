package io.tallygate.counters;

import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.vertx.core.Future;
import java.util.List;

/**
 * Applies writes for the routes. Its futures complete within seconds. A store that cannot answer
 * does not fail them: the answer is then a {@link Problem} with status 503.
 */
public interface CounterWriter {
  /**
   * Applies the requests in order, and returns an answer for each. Each succeeds or fails alone.
   */
  Future<List<Answer>> writeAll(List<Request.Write> requests);

  default Future<Answer> write(Request.Write request) {
    return writeAll(List.of(request)).map(answers -> answers.get(0));
  }
}

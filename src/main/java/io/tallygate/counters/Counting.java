package io.tallygate.counters;

import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.vertx.core.Future;
import java.util.List;

/**
 * Reads and writes counters. Each event loop has its own, and calls it from that loop only.
 *
 * <p>The futures complete on the same loop, within seconds, and never fail: a fault is a {@link
 * Problem} with status 503.
 */
public interface Counting {

  Future<Answer> answer(Request request);

  /** Applies the requests in order, each on its own, and gives an answer for each. */
  Future<List<Answer>> answerAll(List<? extends Request> requests);
}

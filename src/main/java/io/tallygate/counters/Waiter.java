package io.tallygate.counters;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Answer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call that waits for the answers to its tickets. */
final class Waiter {
  private final @Nullable Answer[] answers;
  private final long receivedNanos;
  private final Promise<Waiter> answered = Promise.promise();
  private int missing;

  Waiter(int tickets, long receivedNanos) {
    this.answers = new Answer[tickets];
    this.receivedNanos = receivedNanos;
    this.missing = tickets;
  }

  long receivedNanos() {
    return receivedNanos;
  }

  /** Only the first answer to a ticket counts. */
  void answer(int position, Answer answer) {
    if (answers[position] == null) {
      answers[position] = answer;
      if (--missing == 0) {
        answered.complete(this);
      }
    }
  }

  Future<Answer> onlyAnswer() {
    return answered.future().map(done -> requireNonNull(done.answers[0]));
  }

  Future<List<Answer>> allAnswers() {
    return answers.length == 0
        ? succeededFuture(List.of())
        : answered.future().map(done -> Arrays.asList(done.answers));
  }
}

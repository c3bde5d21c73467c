package io.tallygate.bench;

import io.tallygate.bench.Wrk.ResponseStats;

/** The range that a stored total must lie in, given what the clients were told. */
record ExpectedTotal(long least, long most) {
  static ExpectedTotal exactly(long total) {
    return new ExpectedTotal(total, total);
  }

  /** A confirmed request must count. One that failed, or that wrk left unanswered, may. */
  ExpectedTotal after(ResponseStats answers, int connections, int gainPerRequest) {
    long possible = answers.confirmed() + answers.failed() + connections;
    return new ExpectedTotal(
        least + answers.confirmed() * gainPerRequest, most + possible * gainPerRequest);
  }

  void check(long stored) {
    if (stored < least || stored > most) {
      throw new BenchException(
          "The stored total is %s, and should be from %s to %s".formatted(stored, least, most));
    }
  }
}

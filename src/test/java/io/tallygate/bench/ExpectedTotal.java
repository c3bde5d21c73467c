package io.tallygate.bench;

import io.tallygate.bench.Wrk.ResponseStats;

/** The range that a stored total must lie in, given what the clients were told. */
record ExpectedTotal(long least, long most) {
  static ExpectedTotal exactly(long total) {
    return new ExpectedTotal(total, total);
  }

  /** What the average request adds to a total, at least and at most. Each is from 0 to 1. */
  record Gain(double least, double most) {}

  /**
   * A confirmed request must count. One that failed, or that wrk left unanswered, may. In a mix,
   * those may all have been of the kind that counts.
   */
  ExpectedTotal after(ResponseStats answers, int connections, Gain gain) {
    long unsure = answers.failed() + connections;
    long atLeast = (long) (answers.confirmed() * gain.least) - (gain.least < 1 ? unsure : 0);
    long atMost = (long) (answers.confirmed() * gain.most) + (gain.most > 0 ? unsure : 0);
    return new ExpectedTotal(least + Math.max(0, atLeast), most + atMost);
  }

  void check(long stored) {
    if (stored < least || stored > most) {
      throw new BenchException(
          "The stored total is %s, and should be from %s to %s".formatted(stored, least, most));
    }
  }
}

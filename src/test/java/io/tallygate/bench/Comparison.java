package io.tallygate.bench;

import static java.util.Comparator.comparingDouble;

import java.util.List;
import java.util.function.Function;

/**
 * The results of two contenders. They ran in turns, so that a slow period of the machine affected
 * both alike.
 */
record Comparison(String subject, String baseline, List<Round> rounds) {
  /** One run of each contender. */
  record Round(TimedRun subject, TimedRun baseline) {
    double ratio() {
      return subject.rate() / baseline.rate();
    }
  }

  Comparison {
    rounds = rounds.stream().sorted(comparingDouble(Round::ratio)).toList();
  }

  /** Returns the round with the middle ratio, or the worse of the two in the middle. */
  Round median() {
    return rounds.get((rounds.size() - 1) / 2);
  }

  Round worst() {
    return rounds.get(0);
  }

  Round best() {
    return rounds.get(rounds.size() - 1);
  }

  /** Returns how many requests of one contender failed in all rounds. */
  long failed(Function<Round, TimedRun> side) {
    return rounds.stream().map(side).mapToLong(run -> run.answers().failed()).sum();
  }
}

package io.tallygate.drain;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.cache.Mark;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TempoTest {
  private static final Duration QUICKLY = Duration.ofMillis(30);

  private final Tempo tempo = new Tempo();
  private final int usualSize = tempo.roundSize();

  @Test
  void aRushGathersALargerRoundUntilItStopsGrowing() {
    tempo.restAfter(3000, 0, QUICKLY);

    assertThat(tempo.roundSize()).isGreaterThan(usualSize);
    assertThat(tempo.isGathering()).isTrue();
    tempo.isRipe(mark(7, 100));
    assertThat(tempo.isRipe(mark(7, 100))).isTrue();
    assertThat(tempo.isGathering()).isFalse();
  }

  @Test
  void aFullRoundIsRipe() {
    tempo.restAfter(3000, 0, QUICKLY);

    assertThat(tempo.isRipe(mark(7, tempo.roundSize()))).isTrue();
  }

  @Test
  void aDurableWriteWaitsForNoGathering() {
    tempo.restAfter(3000, 0, QUICKLY);

    tempo.hurry();

    assertThat(tempo.isGathering()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"500, 0, 5", "0, 2000, 30", "3000, 0, 900"})
  void fewChangesOrASlowDatabaseKeepRoundsSmall(int changes, int markers, int millis) {
    assertThat(tempo.restAfter(changes, markers, Duration.ofMillis(millis)))
        .isEqualTo(Tempo.LINGER);
    assertThat(tempo.roundSize()).isEqualTo(usualSize);
    assertThat(tempo.isGathering()).isFalse();
  }

  private static Mark mark(long last, long backlog) {
    return new Mark(1, last, 0, 0, backlog, false);
  }
}

package io.tallygate.api;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.model.Answer;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetView;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadShedderTest {
  private static final Answer SERVED =
      new TargetView(ImmutableLongArray.of(), TargetAccess.DEFAULT, null, true, false);
  private static final int LARGE = 40_000;

  private long nanos;
  private final LoadShedder shedder =
      new LoadShedder(
          new Ticker() {
            @Override
            public long read() {
              return nanos;
            }
          });

  @Test
  void nothingIsShedForBeingManyOrForOneCallersProblems() {
    shedder.track(1_000_000, Promise.<List<Answer>>promise().future());

    assertThat(offer(1000, SERVED)).isEqualTo(1000);
    assertThat(offer(1000, Problem.of(429, "rate_limited", ""))).isEqualTo(1000);
  }

  @Test
  void nothingIsShedWhileAThirdIsServed() {
    for (int round = 0; round < 1000; round++) {
      assertThat(offer(2, Problem.OVERLOADED) + offer(1, SERVED)).isEqualTo(3);
    }
  }

  @Test
  void aFloodOfRefusalsIsShedDownToTwentyBatchesASecond() {
    assertThat(offer(1000, Problem.OVERLOADED)).isEqualTo(40);

    nanos += Duration.ofSeconds(1).toNanos();

    assertThat(offer(1000, Problem.OVERLOADED)).isEqualTo(20);
    assertThat(admits(2048)).as("a small batch").isTrue();
  }

  @Test
  void batchesInFlightCountAgainstWhatIsLeft() {
    offer(39, Problem.OVERLOADED);
    assertThat(admits(LARGE)).isTrue();

    shedder.track(500, Promise.<List<Answer>>promise().future());

    assertThat(admits(LARGE)).isFalse();
  }

  @Test
  void sheddingEndsSoonHoweverManyWereRefused() {
    shedder.track(100_000, succeededFuture(nCopies(100_000, Problem.OVERLOADED)));
    assertThat(admits(LARGE)).isFalse();

    nanos += Duration.ofMillis(60).toNanos();

    assertThat(offer(1000, SERVED)).isEqualTo(1000);
  }

  /** Offers full batches whose changes all get this answer, and returns how many were let in. */
  private int offer(int batches, Answer answer) {
    int admitted = 0;
    for (int n = 0; n < batches; n++) {
      if (admits(LARGE)) {
        admitted++;
        shedder.track(500, succeededFuture(nCopies(500, answer)));
      }
    }
    return admitted;
  }

  private boolean admits(int bodyBytes) {
    try {
      shedder.admit(bodyBytes);
      return true;
    } catch (ProblemException shed) {
      return false;
    }
  }
}

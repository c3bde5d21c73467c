package io.tallygate.platform.async;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.junit5.RunTestOnContext;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs on an event loop, so nothing is sent before its method returns. */
@ExtendWith(VertxExtension.class)
class BatcherTest {
  private static final List<String> CROWD = List.of("a", "b", "c", "d", "e", "f", "g", "h");

  @RegisterExtension final RunTestOnContext eventLoop = new RunTestOnContext();

  private final List<List<String>> sent = new ArrayList<>();

  @Test
  void itemsThatArriveDuringABatchFormTheNextOne(VertxTestContext test) {
    Promise<Void> inFlight = Promise.promise();
    Promise<Void> reply = Promise.promise();
    var batcher =
        batcher(
            100,
            100,
            batch -> {
              inFlight.tryComplete();
              return echo(batch).compose(results -> reply.future().map(results));
            });

    batcher.submit("a");
    inFlight
        .future()
        .compose(
            started -> {
              var later = Futures.forEach(List.of("b", "c", "d"), batcher::submit);
              // A batcher that sent too early would do so before this timer fires.
              return eventLoop
                  .vertx()
                  .timer(5)
                  .onSuccess(fired -> test.verify(() -> assertThat(sent).hasSize(1)))
                  .onSuccess(reply::complete)
                  .compose(fired -> later);
            })
        .onComplete(
            test.succeeding(
                results -> {
                  assertThat(sent).containsExactly(List.of("a"), List.of("b", "c", "d"));
                  assertThat(results).containsExactly("b!", "c!", "d!");
                  test.completeNow();
                }));
  }

  @Test
  void aBatchStaysWithinItsWeightUnlessOneSubmissionIsHeavier(VertxTestContext test) {
    var batcher = batcher(3, 100, this::echo);

    batcher.submit("aa");
    batcher.submit("b");
    var heavy = batcher.submitAll(List.of("cc", "dd"), System.nanoTime());
    batcher
        .submit("e")
        .onComplete(
            test.succeeding(
                last -> {
                  assertThat(sent)
                      .containsExactly(List.of("aa", "b"), List.of("cc", "dd"), List.of("e"));
                  assertThat(heavy.result()).containsExactly("cc!", "dd!");
                  test.completeNow();
                }));
  }

  @Test
  void aFullQueueRefusesItemsUntilItHasRoom(VertxTestContext test) {
    var batcher = batcher(100, 2, this::echo);

    Future<String> queued = batcher.submit("aa");
    assertOverloaded(batcher.submit("b"));

    queued
        .compose(done -> batcher.submit("c"))
        .onComplete(
            test.succeeding(
                last -> {
                  assertThat(sent).containsExactly(List.of("aa"), List.of("c"));
                  test.completeNow();
                }));
  }

  @Test
  void anItemThatWaitedTooLongIsNotSent(VertxTestContext test) {
    var batcher = batcher(100, 100, this::echo);

    Future<String> old = batcher.submit("old", System.nanoTime() - Batcher.MAX_WAIT.toNanos() - 1);

    batcher
        .submit("new")
        .onComplete(
            test.succeeding(
                result -> {
                  assertOverloaded(old);
                  assertThat(sent).containsExactly(List.of("new"));
                  test.completeNow();
                }));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSendThatFailsOrThrowsFailsOnlyItsOwnBatch(boolean throwing, VertxTestContext test) {
    var fault = new IllegalStateException();
    var batcher =
        batcher(
            2,
            100,
            batch -> {
              if (batch.contains("c")) {
                return echo(batch);
              }
              if (throwing) {
                throw fault;
              }
              return failedFuture(fault);
            });

    var failed = List.of(batcher.submit("a"), batcher.submit("b"));

    batcher
        .submit("c")
        .onComplete(
            test.succeeding(
                result -> {
                  assertThat(failed).extracting(Future::cause).containsExactly(fault, fault);
                  assertThat(result).isEqualTo("c!");
                  test.completeNow();
                }));
  }

  @Test
  void aBusyBatcherWaitsForAsManyCallersAsItHasAnswered(VertxTestContext test) {
    var batcher = batcher(100, 100, this::echo).lingeringUpTo(Duration.ofHours(1));
    Futures.forEach(CROWD, batcher::submit)
        .compose(answered -> oneByOne(batcher, CROWD))
        .onComplete(
            test.succeeding(
                last -> {
                  assertThat(sent).containsExactly(CROWD, CROWD);
                  test.completeNow();
                }));
  }

  @ParameterizedTest
  @CsvSource({
    "a lone caller causes no linger, 1, 100, PT1H",
    "the time is up, 8, 100, PT0.005S",
    "the batch is full, 8, 9, PT1H"
  })
  void aLateCallerIsSentAlone(
      String because, int callers, int batchWeight, Duration linger, VertxTestContext test) {
    var batcher = batcher(batchWeight, 100, this::echo).lingeringUpTo(linger);
    Futures.forEach(CROWD.subList(0, callers), batcher::submit)
        .compose(answered -> eventLoop.vertx().timer(1))
        .compose(later -> batcher.submit("latecomer"))
        .onComplete(
            test.succeeding(
                result -> {
                  assertThat(sent).as(because).hasSize(2).endsWith(List.of("latecomer"));
                  test.completeNow();
                }));
  }

  /** Submits the items a millisecond apart. */
  private Future<List<String>> oneByOne(Batcher<String, String> batcher, List<String> items) {
    return Futures.forEach(
        items,
        item ->
            eventLoop.vertx().timer(1 + items.indexOf(item)).compose(due -> batcher.submit(item)));
  }

  /** An item weighs as much as it has characters. */
  private Batcher<String, String> batcher(
      int batchWeight, int queueWeight, Function<List<String>, Future<List<String>>> send) {
    var limits = new Batcher.Limits(batchWeight, queueWeight);
    return new Batcher<>(eventLoop.vertx().getOrCreateContext(), limits, String::length, send);
  }

  private Future<List<String>> echo(List<String> batch) {
    sent.add(batch);
    return succeededFuture(batch.stream().map(item -> item + "!").toList());
  }

  private static void assertOverloaded(Future<String> result) {
    assertThat(result.cause())
        .isInstanceOfSatisfying(
            ProblemException.class,
            refused -> assertThat(refused.problem()).isEqualTo(Problem.OVERLOADED));
  }
}

package io.tallygate.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Runs the same work on several threads at once. The work receives its thread's number, counted
 * from zero.
 */
public final class Concurrently {
  private static final long TIMEOUT_SECONDS = 120;

  private Concurrently() {}

  /** Returns the results in the order of the threads. */
  public static <T> List<T> run(int threads, IntFunction<T> work) {
    return start(threads, work).join();
  }

  /** Like {@link #run}, but does not wait. The future fails at a timeout. */
  public static <T> CompletableFuture<List<T>> start(int threads, IntFunction<T> work) {
    var pool = Executors.newFixedThreadPool(threads);
    var each =
        IntStream.range(0, threads)
            .mapToObj(number -> CompletableFuture.supplyAsync(() -> work.apply(number), pool))
            .toList();
    pool.shutdown();
    return CompletableFuture.allOf(each.toArray(CompletableFuture<?>[]::new))
        .orTimeout(TIMEOUT_SECONDS, SECONDS)
        .thenApply(done -> each.stream().map(CompletableFuture::join).toList());
  }
}

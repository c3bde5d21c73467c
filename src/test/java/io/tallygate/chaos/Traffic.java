package io.tallygate.chaos;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.testing.Client;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Writers in the background, from construction until {@link #close}. Each gateway has one to
 * itself, which a fault of another gateway does not hold up. The others pick a gateway for each
 * request.
 */
final class Traffic implements AutoCloseable {
  private static final Duration BACK_OFF = Duration.ofMillis(50);
  private static final int SHOPPERS = 2;
  private static final Duration STOP_LIMIT = Duration.ofSeconds(90);

  private final RateLimiter pace;
  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private final Stopwatch sinceConfirmation = Stopwatch.createStarted();
  private Duration longestPause = Duration.ZERO;
  private volatile boolean running = true;

  /** How hard to push. */
  record Load(int writesPerSecond, int maxBatch, int roamingWriters) {}

  Traffic(Workload workload, List<Client> gateways, Load load, long seed) {
    pace = RateLimiter.create(load.writesPerSecond());
    var seeds = new Random(seed);
    for (int i = 0; i < gateways.size() + load.roamingWriters(); i++) {
      var writer = new Writer("writer-" + i, workload, seeds.nextLong(), load.maxBatch());
      var reach = i < gateways.size() ? List.of(gateways.get(i)) : gateways;
      writers.add(CompletableFuture.runAsync(() -> run(writer, reach), Traffic::inBackground));
    }
    for (int i = 0; i < SHOPPERS; i++) {
      var random = new Random(seeds.nextLong());
      writers.add(
          CompletableFuture.runAsync(
              () -> shop(workload, gateways, random), Traffic::inBackground));
    }
  }

  /** The longest time in which no write at all was confirmed. */
  synchronized Duration longestPause() {
    return longestPause;
  }

  /** Waits for the requests that are out, and fails if a writer did. */
  @Override
  public void close() {
    running = false;
    writers.forEach(writer -> writer.orTimeout(STOP_LIMIT.toSeconds(), TimeUnit.SECONDS).join());
  }

  private void run(Writer writer, List<Client> gateways) {
    while (running) {
      List<Fate> fates = writer.step(gateways);
      if (fates.contains(Fate.CONFIRMED)) {
        endPause();
      } else {
        Uninterruptibles.sleepUninterruptibly(BACK_OFF);
      }
      pace.acquire(fates.size());
    }
  }

  private void shop(Workload workload, List<Client> gateways, Random random) {
    while (running) {
      workload.shopOrTalk(gateways, random);
      Uninterruptibles.sleepUninterruptibly(BACK_OFF);
    }
  }

  private synchronized void endPause() {
    longestPause = Collections.max(List.of(longestPause, sinceConfirmation.elapsed()));
    sinceConfirmation.reset().start();
  }

  static void inBackground(Runnable work) {
    var thread = new Thread(work, "writer");
    thread.setDaemon(true);
    thread.start();
  }
}

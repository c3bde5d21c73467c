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
 * Writers that run in the background from construction until {@link #close}. Each gateway has one
 * writer to itself, so that a fault of another gateway cannot hold up all the traffic. The roaming
 * writers pick a gateway for each request.
 */
final class BackgroundTraffic implements AutoCloseable {
  private static final Duration BACK_OFF = Duration.ofMillis(50);
  private static final Duration MODERATOR_PAUSE = Duration.ofMillis(20);
  private static final Duration SHOPPER_PAUSE = Duration.ofMillis(10);
  private static final int RESERVATION_AND_COMMENT_WRITERS = 2;
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(90);

  private final RateLimiter rateLimiter;
  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private final Stopwatch sinceConfirmation = Stopwatch.createStarted();
  private Duration longestPause = Duration.ZERO;
  private volatile boolean running = true;

  /** The rate and shape of the traffic. */
  record Load(int writesPerSecond, int maxBatch, int roamingWriters, int moderators, int shoppers) {
    Load(int writesPerSecond, int maxBatch, int roamingWriters) {
      this(writesPerSecond, maxBatch, roamingWriters, 0, 0);
    }
  }

  BackgroundTraffic(Workload workload, List<Client> gateways, Load load, long seed) {
    rateLimiter = RateLimiter.create(load.writesPerSecond());
    var seeds = new Random(seed);
    for (int i = 0; i < gateways.size() + load.roamingWriters(); i++) {
      var writer = new RandomWriter("writer-" + i, workload, seeds.nextLong(), load.maxBatch());
      var itsGateways = i < gateways.size() ? List.of(gateways.get(i)) : gateways;
      writers.add(
          CompletableFuture.runAsync(
              () -> run(writer, itsGateways), BackgroundTraffic::inBackground));
    }
    for (int i = 0; i < RESERVATION_AND_COMMENT_WRITERS; i++) {
      var random = new Random(seeds.nextLong());
      repeat(() -> workload.reserveOrComment(gateways, random), BACK_OFF);
    }
    for (int i = 0; i < load.moderators(); i++) {
      var random = new Random(seeds.nextLong());
      repeat(() -> workload.moderate(gateways, random), MODERATOR_PAUSE);
    }
    for (int i = 0; i < load.shoppers(); i++) {
      var random = new Random(seeds.nextLong());
      repeat(() -> workload.shop(gateways, random), SHOPPER_PAUSE);
    }
  }

  /** The longest time in which no write at all was confirmed. */
  synchronized Duration longestPause() {
    return longestPause;
  }

  /** Waits for the requests in flight, and fails if a writer has failed. */
  @Override
  public void close() {
    running = false;
    writers.forEach(writer -> writer.orTimeout(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS).join());
  }

  private void run(RandomWriter writer, List<Client> gateways) {
    while (running) {
      List<ClientOutcome> outcomes = writer.step(gateways);
      if (outcomes.contains(ClientOutcome.CONFIRMED)) {
        endPause();
      } else {
        Uninterruptibles.sleepUninterruptibly(BACK_OFF);
      }
      rateLimiter.acquire(outcomes.size());
    }
  }

  private void repeat(Runnable step, Duration pause) {
    Runnable loop =
        () -> {
          while (running) {
            step.run();
            Uninterruptibles.sleepUninterruptibly(pause);
          }
        };
    writers.add(CompletableFuture.runAsync(loop, BackgroundTraffic::inBackground));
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

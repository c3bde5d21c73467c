package io.tallygate.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Sends likes, each from a new user, and records the status of each. wrk cannot do that for the
 * likes inside a batch. It waits for every reply. Thread-safe.
 */
final class LikeSender {
  static final int BATCH = 500;

  private static final Pattern STATUS =
      Pattern.compile("\\{\"status\":(\\d+),\"(?:target|problem)");
  private static final String LIKE_START =
      "{\"op\":\"react\",\"type\":\"post\",\"counter\":\"like\",\"id\":\"";
  private static final int STRIDE = (int) 2654435761L;
  private static final String SUFFIX = "-crowd";

  private final Client client;
  private final AtomicInteger users = new AtomicInteger();
  private final Multiset<Integer> statuses = ConcurrentHashMultiset.create();
  private final BitSet acknowledged = new BitSet();

  LikeSender(Client client) {
    this.client = client.withTimeout(Duration.ofMinutes(1));
  }

  /** Sends full batches to the post 1. */
  ResponseStats sendBatches(int connections, Duration length) {
    return send(connections, length, connection -> likeInBatch("1"));
  }

  /**
   * Repeats the action on each connection until the time is up. The action receives the
   * connection's number.
   */
  ResponseStats send(int connections, Duration length, IntConsumer action) {
    long sentBefore = users.get();
    long confirmedBefore = statuses.count(200);
    long end = System.nanoTime() + length.toNanos();
    Concurrently.run(
        connections,
        connection -> {
          do {
            action.accept(connection);
          } while (System.nanoTime() < end);
          return connection;
        });
    long confirmed = statuses.count(200) - confirmedBefore;
    return ResponseStats.untimed(confirmed, users.get() - sentBefore - confirmed);
  }

  void like(String target) {
    int number = users.getAndIncrement();
    record(number, 1, client.react(target, "like", user(number)).status());
  }

  void likeInBatch(String target) {
    likeInBatch(() -> target);
  }

  /** Asks for the target of each like. */
  void likeInBatch(Supplier<String> targets) {
    int first = users.getAndAdd(BATCH);
    var body =
        IntStream.range(first, first + BATCH)
            .mapToObj(
                number -> LIKE_START + targets.get() + "\",\"user\":\"" + user(number) + "\"}")
            .collect(joining(",", "{\"changes\":[", "]}"));
    var reply = client.call("POST", "/v1/changes", body);
    if (reply.status() != 200) {
      record(first, BATCH, reply.status());
      return;
    }
    var results = STATUS.matcher(reply.text());
    for (int i = 0; i < BATCH; i++) {
      record(first + i, 1, results.find() ? Integer.parseInt(results.group(1)) : 0);
    }
  }

  /** Returns how many likes got each status, where 0 is no answer. */
  Map<Integer, Integer> statuses() {
    return new TreeMap<>(Maps.asMap(statuses.elementSet(), statuses::count));
  }

  synchronized long acknowledgedButNotAmong(Set<String> stored) {
    return acknowledged.stream().filter(number -> !stored.contains(user(number))).count();
  }

  private synchronized void record(int first, int count, int status) {
    statuses.add(status, count);
    acknowledged.set(first, first + count, status == 200);
  }

  /**
   * Multiplying by an odd number gives every 32-bit value once, in a scattered order, so that the
   * ids do not flatter an index.
   */
  private static String user(int number) {
    return Integer.toUnsignedLong(number * STRIDE) + SUFFIX;
  }
}

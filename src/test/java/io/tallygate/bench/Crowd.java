package io.tallygate.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.tallygate.bench.Wrk.Answers;
import io.tallygate.testing.Client;
import io.tallygate.testing.Together;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Likes posts as ever new users, and notes the status of each like, which in a batch wrk cannot
 * see. It waits for every answer. Safe from any thread.
 */
final class Crowd {
  static final int BATCH = 500;

  private static final Pattern STATUS =
      Pattern.compile("\\{\"status\":(\\d+),\"(?:target|problem)");
  private static final int STRIDE = (int) 2654435761L;
  private static final String SUFFIX = "-crowd";

  private final Client client;
  private final AtomicInteger users = new AtomicInteger();
  private final Multiset<Integer> statuses = ConcurrentHashMultiset.create();
  private final BitSet acknowledged = new BitSet();

  Crowd(Client client) {
    this.client = client.withTimeout(Duration.ofMinutes(1));
  }

  /** Sends full batches to the post 1. */
  Answers sendBatches(int connections, Duration length) {
    return send(connections, length, connection -> likeInBatch("1"));
  }

  /** Each connection, given its number, repeats the action until the time is up. */
  Answers send(int connections, Duration length, IntConsumer action) {
    long sentBefore = users.get();
    long confirmedBefore = statuses.count(200);
    long end = System.nanoTime() + length.toNanos();
    Together.run(
        connections,
        connection -> {
          do {
            action.accept(connection);
          } while (System.nanoTime() < end);
          return connection;
        });
    long confirmed = statuses.count(200) - confirmedBefore;
    return Answers.untimed(confirmed, users.get() - sentBefore - confirmed);
  }

  void like(String target) {
    int number = users.getAndIncrement();
    note(number, 1, client.react(target, "like", user(number)).status());
  }

  void likeInBatch(String target) {
    int first = users.getAndAdd(BATCH);
    var start =
        "{\"op\":\"react\",\"type\":\"post\",\"counter\":\"like\",\"id\":\""
            + target
            + "\",\"user\":\"";
    var body =
        IntStream.range(first, first + BATCH)
            .mapToObj(Crowd::user)
            .collect(joining("\"}," + start, "{\"changes\":[" + start, "\"}]}"));
    var reply = client.call("POST", "/v1/changes", body);
    if (reply.status() != 200) {
      note(first, BATCH, reply.status());
      return;
    }
    var results = STATUS.matcher(reply.text());
    for (int i = 0; i < BATCH; i++) {
      note(first + i, 1, results.find() ? Integer.parseInt(results.group(1)) : 0);
    }
  }

  /** Returns how many likes got each status, where 0 is no answer. */
  Map<Integer, Integer> statuses() {
    return new TreeMap<>(Maps.asMap(statuses.elementSet(), statuses::count));
  }

  synchronized long acknowledgedButNotAmong(Set<String> stored) {
    return acknowledged.stream().filter(number -> !stored.contains(user(number))).count();
  }

  private synchronized void note(int first, int count, int status) {
    statuses.add(status, count);
    acknowledged.set(first, first + count, status == 200);
  }

  /** An odd stride visits every 32-bit number once, in an order that no index benefits from. */
  private static String user(int number) {
    return Integer.toUnsignedLong(number * STRIDE) + SUFFIX;
  }
}

package io.tallygate.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A post that nothing else changes, so its count of n stands for its nth change. It times each
 * change from its acknowledgement to its arrival on each stream that watches it. Thread-safe.
 */
final class Probe {
  static final String COUNTER = "collect";

  private final String id;
  private final Pattern count;
  private final List<Long> acknowledgedNanos = new ArrayList<>();
  private final List<List<Long>> arrivedNanosByStream = new ArrayList<>();

  Probe(String id) {
    this.id = id;
    this.count = Pattern.compile("\"id\":\"" + id + "\"[^}]*\"" + COUNTER + "\":(\\d+)");
  }

  String id() {
    return id;
  }

  /** Returns the listener of one more stream, which takes its text in pieces of any size. */
  synchronized Consumer<String> watch() {
    var arrivedNanos = new ArrayList<Long>();
    arrivedNanosByStream.add(arrivedNanos);
    var unread = new StringBuilder();
    return text -> {
      int end = unread.append(text).lastIndexOf("\n\n") + 1;
      var found = count.matcher(unread).region(0, end);
      while (found.find()) {
        arrive(arrivedNanos, Integer.parseInt(found.group(1)));
      }
      unread.delete(0, end);
    };
  }

  synchronized void acknowledge() {
    acknowledgedNanos.add(System.nanoTime());
  }

  synchronized boolean hasArrivedEverywhere() {
    return arrivedNanosByStream.stream().allMatch(each -> each.size() >= acknowledgedNanos.size());
  }

  /** Returns a delay for each change and stream, or fails if a stream lacks a change. */
  synchronized List<Duration> delays() {
    if (!hasArrivedEverywhere()) {
      throw new BenchException("A change of " + id + " never arrived on a stream that watches it");
    }
    var delays = new ArrayList<Duration>();
    for (List<Long> arrivedNanos : arrivedNanosByStream) {
      for (int i = 0; i < acknowledgedNanos.size(); i++) {
        delays.add(Duration.ofNanos(Math.max(0, arrivedNanos.get(i) - acknowledgedNanos.get(i))));
      }
    }
    return delays;
  }

  /** A stream may skip to the latest count, which then brings the earlier changes too. */
  private synchronized void arrive(List<Long> arrivedNanos, int changes) {
    while (arrivedNanos.size() < changes) {
      arrivedNanos.add(System.nanoTime());
    }
  }
}

package io.tallygate.features.rankings;

import com.google.common.collect.Streams;
import io.vertx.sqlclient.Row;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The best targets in order, and the {@link System#nanoTime} at which they were ranked. */
public record Ranking(List<Place> places, long rankedNanos) {
  public static final int MAX_PLACES = 200;
  static final Duration MAX_AGE = Duration.ofSeconds(10);

  public record Place(String id, long count) {}

  /** Reads a row that starts with an array of ids and one of counts. */
  static Ranking of(Row row, long rankedNanos) {
    Stream<String> ids = Stream.of(row.getArrayOfStrings(0));
    return new Ranking(
        Streams.zip(ids, Stream.of(row.getArrayOfLongs(1)), Place::new).toList(), rankedNanos);
  }

  boolean isOlderThan(Duration age) {
    return System.nanoTime() - rankedNanos > age.toNanos();
  }
}

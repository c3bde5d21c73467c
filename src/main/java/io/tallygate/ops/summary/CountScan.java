package io.tallygate.ops.summary;

import com.google.common.collect.Streams;
import io.tallygate.ops.summary.DailySummary.Place;
import io.vertx.sqlclient.Row;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The state of a scan over all counts: its cursor, and each counter's sums so far. It is stored as
 * the job's position, in JSON, so a step that is repeated counts nothing twice.
 */
record CountScan(String target, int counter, Map<Integer, Sum> sums) {
  static final int PLACES = 5;
  static final CountScan START = new CountScan("", 0, Map.of());

  record Sum(BigInteger total, long targets, List<Place> top) {
    static final Sum ZERO = new Sum(BigInteger.ZERO, 0, List.of());

    /** The sort is stable, so among equal counts the lower ids win. */
    private Sum plus(Sum later) {
      List<Place> best =
          Stream.concat(top.stream(), later.top.stream())
              .sorted(Comparator.comparingLong(Place::count).reversed())
              .limit(PLACES)
              .toList();
      return new Sum(total.add(later.total), targets + later.targets, best);
    }
  }

  /** Adds the rows of {@code sum_counts.sql}, of which there is at least one. */
  CountScan plus(List<Row> page) {
    var added = new HashMap<>(sums);
    page.forEach(row -> added.merge(row.getInteger("counter"), sum(row), Sum::plus));
    Row any = page.get(0);
    return new CountScan(any.getString("last_target"), any.getInteger("last_counter"), added);
  }

  private static Sum sum(Row row) {
    Stream<String> ids = Stream.of(row.getArrayOfStrings("top_targets"));
    Stream<Place> top = Streams.zip(ids, Stream.of(row.getArrayOfLongs("top_counts")), Place::new);
    return new Sum(new BigInteger(row.getString("total")), row.getLong("targets"), top.toList());
  }
}

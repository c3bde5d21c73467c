package io.tallygate.bench;

import static io.tallygate.bench.RequestTemplate.FAN_FEED;
import static io.tallygate.bench.RequestTemplate.FEED;
import static io.tallygate.bench.RequestTemplate.LIKE;
import static io.tallygate.bench.RequestTemplate.READER_FEED;
import static io.tallygate.bench.RequestTemplate.VIEW;
import static io.tallygate.bench.RequestTemplate.WRITER_LIKE;
import static io.tallygate.bench.RequestTemplate.WRITER_VIEW;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.Immutable;
import io.tallygate.bench.RequestTemplate.Effect;

/**
 * The traffic of a case, and the data it meets. The gateway has the earlier likes in PostgreSQL,
 * and not in its cache.
 *
 * @param cycle the requests, which are sent in this order again and again
 * @param targets how many targets the requests are spread over, by Zipf's law
 * @param earlierLikes spread evenly over those targets; or, if {@code skewed}, those of the first
 *     target, as {@code seed-skewed-likes.sql} describes
 */
@Immutable
record Workload(
    ImmutableList<RequestTemplate> cycle, int targets, int earlierLikes, boolean skewed) {
  static final Workload HOT = new Workload(LIKE, 1, 0);
  static final Workload SPREAD = new Workload(LIKE, 100_000, 0);

  /** 60% feeds, 30% views and 10% likes, on posts with 500 likes. */
  static final Workload APP =
      new Workload(appCycle(FEED, FEED, VIEW, LIKE), 2_000, 1_000_000, false);

  /** The same mix from users with tokens, on posts with 1 to 1,000,000 likes. */
  static final Workload APP_OF_USERS =
      new Workload(
          appCycle(READER_FEED, FAN_FEED, WRITER_VIEW, WRITER_LIKE), 10_000, 1_000_000, true);

  Workload(RequestTemplate request, int targets, int earlierLikes) {
    this(ImmutableList.of(request), targets, earlierLikes, false);
  }

  private static ImmutableList<RequestTemplate> appCycle(
      RequestTemplate feed,
      RequestTemplate fourthFeed,
      RequestTemplate view,
      RequestTemplate like) {
    return ImmutableList.of(
        feed,
        view,
        feed,
        feed,
        like,
        fourthFeed,
        view,
        feed,
        feed,
        view, //
        feed,
        view,
        fourthFeed,
        feed,
        like,
        feed,
        view,
        feed,
        fourthFeed,
        view);
  }

  /** Returns how much the average request adds to the stored total of a counter. */
  ExpectedTotal.Gain gain(String counter) {
    var writes = cycle.stream().filter(request -> request.counter().equals(counter)).toList();
    double certain = writes.stream().filter(request -> request.effect() == Effect.ADDS_ONE).count();
    double possible = writes.stream().filter(request -> request.effect() != Effect.NONE).count();
    return new ExpectedTotal.Gain(certain / cycle.size(), possible / cycle.size());
  }
}

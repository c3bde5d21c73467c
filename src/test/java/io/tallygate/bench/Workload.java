package io.tallygate.bench;

import com.google.errorprone.annotations.Immutable;

/**
 * The traffic of a case, and the data it meets. Every like is a new one.
 *
 * @param targets how many targets the requests are spread over, by Zipf's law
 * @param earlierLikes likes spread evenly over those targets beforehand, which the gateway has in
 *     PostgreSQL and not in its cache
 */
@Immutable
record Workload(RequestTemplate request, int targets, int earlierLikes) {
  static final Workload HOT = new Workload(RequestTemplate.LIKE, 1, 0);
  static final Workload SPREAD = new Workload(RequestTemplate.LIKE, 100_000, 0);
}

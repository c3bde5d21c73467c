package io.tallygate.model;

import java.util.List;

/**
 * What a counter of the kind {@code rollup} adds up for each user. Both lists hold counters' ids.
 *
 * @param given the reactions of which it counts those that the user holds
 * @param received the counters that it sums over the targets that the user owns
 */
public record Rollup(List<Integer> given, List<Integer> received) {
  public static final Rollup NONE = new Rollup(List.of(), List.of());
}

package io.tallygate.chaos;

import java.util.List;

/** The counters that the workload writes to. */
final class WorkloadCounters {
  static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote }
          dislike: { kind: reaction, group: vote }
          collect: { kind: reaction }
          view:    { kind: tally }
          share:   { kind: tally }
          comment: { kind: comments }
        item:
          stock:   { kind: exact }
        clip:
          like:    { kind: reaction }
          view:    { kind: tally }
          comment: { kind: comments, list: public }
        user:
          given:    { kind: rollup, given: [clip.like] }
          received: { kind: rollup, received: [clip.like] }
      """;

  /** In the order of declaration, which is also that of {@code mine}. */
  static final List<String> REACTIONS = List.of("like", "dislike", "collect");

  static final List<String> TALLIES = List.of("view", "share");

  private static final List<String> VOTE = List.of("like", "dislike");

  private WorkloadCounters() {}

  /** Returns the reactions of which a user holds at most one, this one among them. */
  static List<String> groupOf(String reaction) {
    return VOTE.contains(reaction) ? VOTE : List.of(reaction);
  }
}

package io.tallygate.model;

/**
 * A write as the stores keep it. It is immutable and needs no {@link TypeRegistry} to be
 * understood, so a copy may arrive late, twice, or at a gateway with other settings.
 */
public sealed interface Change {
  Target target();

  int counter();

  /** The acting user, or empty. */
  String user();

  /** When it happened, in microseconds since 1970. */
  long at();

  /** The same change, made through one of its target's shards. */
  Change viaShard(Target shard);

  /** A tap, which sets or clears a user's reaction in a group. Its time is its version. */
  record ReactionChange(Target target, int counter, int group, String user, boolean on, long at)
      implements Change {

    @Override
    public ReactionChange viaShard(Target shard) {
      return new ReactionChange(shard, counter, group, user, on, at);
    }

    public Reaction reaction() {
      return new Reaction(group, on ? counter : Reaction.NONE, at);
    }
  }

  /** Adds to a tally. Copies with the same id count only once. */
  record Increment(Target target, int counter, String user, long delta, IncrementId id, long at)
      implements Change {
    @Override
    public Increment viaShard(Target shard) {
      return new Increment(shard, counter, user, delta, id, at);
    }
  }
}

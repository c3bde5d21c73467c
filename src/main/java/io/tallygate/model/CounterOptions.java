package io.tallygate.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Who may use a counter, and which features follow its changes.
 *
 * @param publicList whether anyone may see reactors, comments and trending
 * @param historyDays for how many days its daily gains are kept, or 0 if they are not recorded
 * @param self whether a target's owner may give it this reaction
 * @param oncePer the period in which a user counts only once for each target, if there is one
 * @param writesPerHour a user's allowance for this counter alone, or 0 to use the common one
 * @param likes for comments, the counter that holds the likes of each comment's own target
 */
public record CounterOptions(
    Writers write,
    Readers read,
    boolean publicList,
    boolean durable,
    boolean trending,
    boolean top,
    int historyDays,
    boolean events,
    boolean ownerMayReset,
    boolean self,
    @Nullable Duration oncePer,
    int writesPerHour,
    Rollup rollup,
    @Nullable CounterName likes) {

  /** Who may write, besides services. */
  public enum Writers {
    ANYONE,
    USERS,
    SERVICE
  }

  /** Who sees a count, besides services. Each is stricter than the one before. */
  public enum Readers {
    PUBLIC,
    OWNER,
    SERVICE
  }
}

package io.tallygate.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Some or all of a target's members: the users who reacted, and the idempotency keys that were
 * used.
 *
 * @param users each user's reactions, tombstones included
 * @param keys the delta that each key came with
 */
public record ReactionsAndKeys(
    Map<String, List<Reaction>> users, Map<IncrementId.IdempotencyKey, Long> keys) {

  public static ReactionsAndKeys none() {
    return new ReactionsAndKeys(new HashMap<>(), new HashMap<>());
  }

  public int size() {
    return users.size() + keys.size();
  }
}
